package apptest

import "maps"

// OnlyFieldsOf drops what a later release has added to a reply.
func OnlyFieldsOf(then, now any) any {
	switch then := then.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			maps.DeleteFunc(now, func(key string, _ any) bool { _, had := then[key]; return !had })
			for key := range now {
				now[key] = OnlyFieldsOf(then[key], now[key])
			}
		}
	case []any:
		if now, ok := now.([]any); ok {
			for i := range min(len(then), len(now)) {
				now[i] = OnlyFieldsOf(then[i], now[i])
			}
		}
	}
	return now
}
