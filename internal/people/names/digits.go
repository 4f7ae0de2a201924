package names

// LatinDigit gives the Latin digit for a Persian or an Arabic one, and any other character as it is.
func LatinDigit(r rune) rune {
	switch {
	case '۰' <= r && r <= '۹':
		return '0' + r - '۰'
	case '٠' <= r && r <= '٩':
		return '0' + r - '٠'
	}
	return r
}
