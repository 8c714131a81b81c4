package cloud

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// MaxResults is the most resources that one selector may match.
const MaxResults = 10_000

const (
	pageSize = 1000
	// A search with more results than this would keep its batch-mates waiting for its pages.
	maxResultsInBatch = pageSize / 2
	// Merged filters can match what no search wants. Past this many, smaller batches are cheaper.
	maxStrayResults = 2 * pageSize
)

// catalog is one kind of EC2 resource that can be searched with filters.
type catalog[T any] struct {
	action               string
	idFilter, nameFilter string
	list                 func(ctx context.Context, owners []string, filters []types.Filter) iter.Seq2[listed[T], error]
}

// listed is one resource in an answer from EC2.
type listed[T any] struct {
	labels
	resource T
}

func (c catalog[T]) cached(rounds schedule, calls *gate) *cache[search, []T] {
	batches := newBatcher(calls, batchAPI[search, []T]{
		action: c.action, plan: planSearches, fetch: c.fetch, probe: c.probe,
		blames: func(failure *Error) bool { return failure.Kind.lasting() || failure.Detail == noAnswerInTime },
	})
	return newCache(c.action, rounds, func(found []T) int { return len(found) }, batches.submit)
}

// fetch makes one paged call for the batch, and deals the results out to its searches, sorted by id.
func (c catalog[T]) fetch(ctx context.Context, batch []search) ([][]T, error) {
	filters := ec2Filters(mergeFilters(batch, c.idFilter, c.nameFilter))
	matchers, found := make([]func(labels) bool, len(batch)), make([]map[string]T, len(batch))
	for i, s := range batch {
		matchers[i], found[i] = s.matcher(), map[string]T{}
	}

	strays := 0
	for item, err := range c.list(ctx, batch[0].owners, filters) {
		if err != nil {
			return nil, err
		}
		wanted := false
		for i, matches := range matchers {
			if matches(item.labels) {
				found[i][item.id], wanted = item.resource, true
			}
		}
		if !wanted {
			strays++
		}
		if err := checkSize(found, strays); err != nil {
			return nil, err
		}
	}

	results := make([][]T, len(batch))
	for i, byID := range found {
		for _, id := range slices.Sorted(maps.Keys(byID)) {
			results[i] = append(results[i], byID[id])
		}
	}
	return results, nil
}

func ec2Filters(values map[string][]string) []types.Filter {
	var filters []types.Filter
	for _, filter := range slices.Sorted(maps.Keys(values)) {
		filters = append(filters, types.Filter{Name: &filter, Values: values[filter]})
	}
	return filters
}

// checkSize stops the paging of an answer that has grown too large.
func checkSize[T any](found []map[string]T, strays int) error {
	if len(found) == 1 {
		if len(found[0]) > MaxResults {
			return &Error{Kind: TooManyResults, Detail: fmt.Sprintf("the selector matches more than %d resources; narrow it", MaxResults)}
		}
		return nil
	}
	var large []int
	for i := range found {
		if len(found[i]) > maxResultsInBatch {
			large = append(large, i)
		}
	}
	if len(large) > 0 || strays > maxStrayResults {
		return &splitBatch{alone: large}
	}
	return nil
}

func (c catalog[T]) probe(ctx context.Context, like search) error {
	_, err := c.fetch(ctx, []search{newSearch("nodegate-probe", "", like.owners, nil)})
	return err
}

// paginator is what the SDK's EC2 paginators have in common.
type paginator[Page any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*ec2.Options)) (Page, error)
}

// eachListed yields the converted items of every page, and ends after an error.
func eachListed[Page, Item, T any](
	ctx context.Context, pages paginator[Page], items func(Page) []Item, convert func(Item) listed[T],
) iter.Seq2[listed[T], error] {
	return func(yield func(listed[T], error) bool) {
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(listed[T]{}, err)
				return
			}
			for _, item := range items(page) {
				if !yield(convert(item), nil) {
					return
				}
			}
		}
	}
}

func labelsOf(id, name *string, tags []types.Tag) labels {
	l := labels{id: aws.ToString(id), name: aws.ToString(name), tags: make(map[string]string, len(tags))}
	for _, tag := range tags {
		l.tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return l
}

func searchesOf[S interface{ search() search }](selectors []S) []search {
	searches := make([]search, len(selectors))
	for i, selector := range selectors {
		searches[i] = selector.search()
	}
	return searches
}
