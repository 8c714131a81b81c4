package cloud

import (
	"context"
	"math/rand/v2"
)

// namesPerRound is roughly half of the calls that a lookup by name may cost in one round.
const namesPerRound = 25

// name is a query for the one resource that has it.
type name string

func (n name) key() string { return string(n) }

func (n name) flaw() string {
	if n == "" {
		return "the name is empty"
	}
	return ""
}

func namesOf(texts []string) []name {
	names := make([]name, len(texts))
	for i, text := range texts {
		names[i] = name(text)
	}
	return names
}

func oneOrNone[T any](found *T) int {
	if found == nil {
		return 0
	}
	return 1
}

// cacheByName serves a call that takes one name, and so cannot be batched.
func cacheByName[T any](rounds schedule, action string, get func(context.Context, string) (*T, error)) *cache[name, *T] {
	fetch := func(n name) (*T, error) {
		found, err := get(context.Background(), string(n))
		if err == nil || KindOf(err) == notFound {
			return found, nil
		}
		return nil, classify(action, err)
	}
	c := newCache(action, rounds, oneOrNone, func(jobs []job[name, *T]) {
		for _, j := range jobs {
			go func() { j.deliver(fetch(j.query)) }()
		}
	})
	// With many names, those that exist are spread over several rounds, so that the idle cost stays flat.
	c.extraRounds = func() int { return rand.N(1 + max(0, c.flights.EstimatedSize()-1)/namesPerRound) }
	return c
}

// errEmptyAnswer is for a success that lacks the resource, which AWS never sends.
var errEmptyAnswer = &Error{Kind: Other, Detail: "the answer is empty"}
