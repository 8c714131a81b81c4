package awssim

import (
	"encoding/xml"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// describer is what sets one of EC2's Describe calls apart from the others.
type describer[T any] struct {
	// set is the element that holds the results.
	set        string
	attributes attributes[T]
	pageSizes  pageSizes
	// idList is the parameter that lists ids, which begin with idPrefix and a hyphen.
	idList, idPrefix string
	// notFound and malformed are the error codes for a bad member of idList.
	notFound, malformed string
}

type describeResult struct {
	Set struct {
		XMLName xml.Name
		Items   []byte `xml:",innerxml"`
	}
	NextToken string `xml:"nextToken,omitempty"`
}

var errDryRun = refusal(http.StatusPreconditionFailed, "DryRunOperation", "Request would have succeeded, but DryRun flag is set.")

// describe answers with the rows that pass the request's filters and ids, and also every one of extra.
func (d describer[T]) describe(t *table[T], r Request, paging Paging, extra ...predicate[T]) (any, *apiError) {
	predicates, err := d.attributes.compile(r.Filters())
	if err != nil {
		return nil, err
	}
	at, err := paging.cursor(r, d.pageSizes)
	if err != nil {
		return nil, err
	}
	if ids := r.List(d.idList); len(ids) > 0 {
		if at.limit > 0 {
			return nil, badRequest("InvalidParameterCombination", "The parameter %s cannot be used with the parameter maxResults", d.idList)
		}
		if err := d.checkIDs(t, ids...); err != nil {
			return nil, err
		}
		predicates = append(predicates, func(row *row[T]) bool { return slices.Contains(ids, row.id) })
	}
	if r.flag("DryRun") {
		return nil, errDryRun
	}
	var result describeResult
	result.Set.XMLName.Local = d.set
	result.Set.Items, result.NextToken = t.page(at, append(predicates, extra...))
	return result, nil
}

var idDigits = regexp.MustCompile(`^([0-9a-f]{8}|[0-9a-f]{17})$`)

// checkIDs fails if any id is unknown. One that exists is never malformed, so
// that tests can use ids that read well.
func (d describer[T]) checkIDs(t *table[T], ids ...string) *apiError {
	var missing []string
	for _, id := range ids {
		if t.get(id) != nil {
			continue
		}
		if digits, ok := strings.CutPrefix(id, d.idPrefix+"-"); !ok || !idDigits.MatchString(digits) {
			return badRequest(d.malformed, "Invalid id: %q (expecting \"%s-...\")", id, d.idPrefix)
		}
		missing = append(missing, id)
	}
	if len(missing) > 0 {
		return badRequest(d.notFound, "The id '[%s]' does not exist", strings.Join(missing, ", "))
	}
	return nil
}
