package nodeclass

import "strings"

// alphabet is a set of ASCII characters. Checking one costs far less than a regexp.
type alphabet [256]bool

const (
	digitChars        = "0123456789"
	lowerChars        = "abcdefghijklmnopqrstuvwxyz"
	alphanumericChars = digitChars + lowerChars + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	digits        = newAlphabet(digitChars)
	hexDigits     = newAlphabet(digitChars + "abcdef")
	idAlphabet    = newAlphabet(digitChars + lowerChars)
	alphanumerics = newAlphabet(alphanumericChars)
)

func newAlphabet(chars string) *alphabet {
	var a alphabet
	for _, c := range []byte(chars) {
		a[c] = true
	}
	return &a
}

// spells reports whether the text is one or more of the alphabet's characters.
func (a *alphabet) spells(text string) bool {
	for i := range len(text) {
		if !a[text[i]] {
			return false
		}
	}
	return text != ""
}

// isResourceID holds for EC2's short and long ids.
func isResourceID(text, prefix string) bool {
	number, ok := strings.CutPrefix(text, prefix)
	return ok && (len(number) == 8 || len(number) == 17) && hexDigits.spells(number)
}

// resemblesID is all that Karpenter's CRD asks of an id.
func resemblesID(text, prefix string) bool {
	number, ok := strings.CutPrefix(text, prefix)
	return ok && idAlphabet.spells(number)
}

func isAccountID(text string) bool {
	return len(text) == 12 && digits.spells(text)
}

// isUnrendered spots what envsubst, Terraform or Helm should have replaced.
func isUnrendered(text string) bool {
	return encloses(text, "${", "}") || encloses(text, "{{", "}}")
}

func encloses(text, opening, closing string) bool {
	_, rest, ok := strings.Cut(text, opening)
	return ok && strings.Contains(rest, closing)
}

// fixFor is the usual fix for a malformed value, unless the value shows a likelier cause.
func fixFor(value, usual string) string {
	if isUnrendered(value) {
		return fixUnrendered
	}
	return usual
}

const fixUnrendered = "Render the template variable before applying"

// series joins words as a sentence does: "a, b or c".
func series(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// subject joins the parts that identify a finding across an update.
func subject(parts ...string) string {
	return strings.Join(parts, "\x00")
}
