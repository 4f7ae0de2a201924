package names

// Ordinals numbers the names that look alike, from 1 within each such group. Any other name, and an empty one, gets 0.
func Ordinals(all []string) []int {
	ordinals := make([]int, len(all))
	for i, name := range all {
		for j := range i {
			if name != "" && Alike(all[j], name) {
				ordinals[j] = max(ordinals[j], 1)
				ordinals[i] = max(ordinals[i], ordinals[j]+1)
			}
		}
	}
	return ordinals
}
