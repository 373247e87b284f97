package config

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Variables returns the environment that gives a daemon these settings from any working folder.
// Defaults are left out, so that a later version's apply.
func Variables(s Settings) (map[string]string, error) {
	variables := map[string]string{"AGENT_DECK_DATA_DIR": s.DataDir}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(s)) {
		value := reflect.ValueOf(s).FieldByIndex(field.Index)
		name, text := field.Tag.Get("env"), fmt.Sprint(value.Interface())
		if name == "" || isDefault(value, field.Tag.Get("default")) {
			continue
		}
		if field.Tag.Get("placeholder") == "PATH" && strings.Contains(text, "/") {
			var err error
			if text, err = AbsolutePath(text); err != nil {
				return nil, err
			}
		}
		variables[name] = text
	}
	return variables, nil
}

func isDefault(value reflect.Value, standard string) bool {
	if standard == "" {
		return value.IsZero()
	}
	if period, ok := value.Interface().(time.Duration); ok {
		parsed, _ := time.ParseDuration(standard)
		return period == parsed
	}
	return fmt.Sprint(value.Interface()) == standard
}
