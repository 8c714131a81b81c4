package awssim

import (
	"regexp"
	"strconv"
)

// Paging shapes the pages of EC2's Describe calls. As at EC2, a request without
// MaxResults is not paged.
type Paging struct {
	// Size caps a page below the request's MaxResults. Zero adds no cap.
	Size int
	// EmptyPages puts an empty page that carries a token before each real one.
	EmptyPages bool
}

// SetPaging changes how later answers are paged.
func (s *Server) SetPaging(paging Paging) {
	s.update(func() { s.paging = paging })
}

// cursor is where a page starts and how much it may hold.
type cursor struct {
	from string
	// limit is zero for no limit.
	limit int
	// empty asks for a page with nothing but a token.
	empty bool
}

const (
	tokenAfterPage  = "next-"
	tokenAfterEmpty = "again-"
)

var pageToken = regexp.MustCompile(`^(` + tokenAfterPage + `|` + tokenAfterEmpty + `)([0-9a-f]*)$`)

// pageSizes is the range that an action accepts for MaxResults.
type pageSizes struct{ least, most int }

func (p Paging) cursor(r Request, sizes pageSizes) (cursor, *apiError) {
	var c cursor
	if r.Params.Has("MaxResults") {
		asked := r.Params.Get("MaxResults")
		limit, err := strconv.Atoi(asked)
		if err != nil || limit < sizes.least || limit > sizes.most {
			return c, badRequest("InvalidParameterValue",
				"Value ( %s ) for parameter maxResults is invalid. Expecting a value from %d to %d.", asked, sizes.least, sizes.most)
		}
		if p.Size > 0 {
			limit = min(limit, p.Size)
		}
		c.limit, c.empty = limit, p.EmptyPages
	}
	if token := r.Params.Get("NextToken"); token != "" {
		parts := pageToken.FindStringSubmatch(token)
		if parts == nil {
			return c, badRequest("InvalidPaginationToken", "The pagination token '%s' is not valid", token)
		}
		c.from, c.empty = parts[2], c.empty && parts[1] == tokenAfterPage
	}
	return c, nil
}

// page returns the XML of the rows that pass every predicate, and the next token.
func (t *table[T]) page(c cursor, predicates []predicate[T]) (items []byte, nextToken string) {
	if c.empty {
		return nil, tokenAfterEmpty + c.from
	}
	start, _ := t.seek(c.from)
	count := 0
	for _, r := range t.rows[start:] {
		if !r.passes(predicates) {
			continue
		}
		if c.limit > 0 && count == c.limit {
			return items, tokenAfterPage + r.position
		}
		items = append(items, r.item...)
		count++
	}
	return items, ""
}

func (r *row[T]) passes(predicates []predicate[T]) bool {
	for _, holds := range predicates {
		if !holds(r) {
			return false
		}
	}
	return true
}
