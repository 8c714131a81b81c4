package nodeclass

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

// vocabulary is the values of a field that nodegate knows. A newer Karpenter may know more.
type vocabulary struct {
	// noun names one value, with its article.
	noun  string
	words []string
	// versioned says that the words end in a year or a generation, so more will follow.
	versioned bool
}

func (v *vocabulary) knows(word string) bool {
	return slices.Contains(v.words, word)
}

// unknown judges a word that the vocabulary lacks.
func (v *vocabulary) unknown(in *Input, path *field.Path, word string) finding {
	f := finding{
		Path:    path,
		Problem: fmt.Sprintf("%s is not %s", rules.Quote(word), v.noun),
		Fix:     fixFor(word, "Use "+series(v.words, "or")),
		Subject: subject(v.noun, word),
	}
	if nearest, misspelt := spelling.Nearest(word, v.words); misspelt {
		f.Fix = fmt.Sprintf("Write %q", nearest)
		return f
	}
	if in.Admitted {
		return rules.NotChecked(path, f.Problem+" that nodegate knows, but the cluster's CRD accepts it")
	}
	if v.expects(word) {
		f.Severity = rules.Warn
		f.Problem += " that nodegate knows, though it may be a newer one"
		f.Fix = "Check that your Karpenter supports it"
	}
	return f
}

// expects reports whether the word is plainly a later version of a known one, as gp4 is of gp3.
func (v *vocabulary) expects(word string) bool {
	stem, number := splitVersion(word)
	latest := 0
	for _, known := range v.words {
		if knownStem, knownNumber := splitVersion(known); knownStem == stem {
			latest = max(latest, knownNumber)
		}
	}
	const firstYear, yearsAhead, generationsAhead = 2000, 10, 2
	reach := generationsAhead
	if latest >= firstYear {
		reach = yearsAhead
	}
	return v.versioned && latest > 0 && latest < number && number <= latest+reach
}

// splitVersion gives 0 for a word that does not end in a plain number.
func splitVersion(word string) (stem string, number int) {
	stem = strings.TrimRight(word, digitChars)
	suffix := word[len(stem):]
	number, err := strconv.Atoi(suffix)
	if err != nil || suffix[0] == '0' {
		return word, 0
	}
	return stem, number
}
