package manifest

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

// scalar reports false for a value that kubectl cannot send, such as .inf.
func scalar(node *yaml.Node) (value, bool) {
	if node.Style == 0 || node.Tag == "!!bool" {
		// kubectl reads YAML 1.1, which has more booleans than the parser knows.
		switch node.Value {
		case "true", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return value{kind: literalKind, text: "true"}, true
		case "false", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return value{kind: literalKind, text: "false"}, true
		}
	}
	if node.Tag == "!!str" || node.Tag == "!!timestamp" {
		return value{kind: stringKind, text: node.Value}, true
	}
	var decoded any
	if node.Decode(&decoded) != nil {
		return value{}, false
	}
	switch decoded := decoded.(type) {
	case nil:
		return value{}, true
	case string:
		return value{kind: stringKind, text: decoded}, true
	default:
		return literal(decoded)
	}
}

func literal(numberOrBool any) (value, bool) {
	text, err := json.Marshal(numberOrBool)
	return value{kind: literalKind, text: string(text)}, err == nil
}

// keyText spells a key as kubectl does, which rounds a fraction to 32 bits.
func keyText(node *yaml.Node, key value) string {
	if key.kind == stringKind || node.ShortTag() != "!!float" {
		return key.text
	}
	number, err := strconv.ParseFloat(key.text, 32)
	if err != nil {
		return key.text
	}
	return strconv.FormatFloat(number, 'g', -1, 32)
}
