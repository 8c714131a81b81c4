package awssim

import (
	"net/url"
	"strconv"
	"strings"
)

// Request is one HTTP request as the simulator understood it.
type Request struct {
	// Service and Action, joined by a colon, are the IAM action.
	Service, Action string
	// AccessKeyID signed the request.
	AccessKeyID string
	// Params holds the input under its wire names. Lists are numbered from 1 in
	// every protocol, as in "Names.1". Treat it as read-only.
	Params url.Values
	// ErrorCode is empty for a success, and while the request waits.
	ErrorCode string
}

// Filter is an EC2 filter, with its values as sent.
type Filter struct {
	Name   string
	Values []string
}

// List returns the members of a list parameter, such as "Owner" or "Names".
func (r Request) List(name string) []string {
	var members []string
	for i := 1; ; i++ {
		member := r.Params[name+"."+strconv.Itoa(i)]
		if len(member) == 0 {
			return members
		}
		members = append(members, member[0])
	}
}

// Filters returns the EC2 filters in the order sent.
func (r Request) Filters() []Filter {
	var filters []Filter
	for i := 1; ; i++ {
		prefix := "Filter." + strconv.Itoa(i)
		if !r.Params.Has(prefix + ".Name") {
			return filters
		}
		filters = append(filters, Filter{Name: r.Params.Get(prefix + ".Name"), Values: r.List(prefix + ".Value")})
	}
}

// Mentions reports whether the value of any parameter contains text.
func (r Request) Mentions(text string) bool {
	for _, values := range r.Params {
		for _, value := range values {
			if strings.Contains(value, text) {
				return true
			}
		}
	}
	return false
}

func (r Request) flag(name string) bool { return r.Params.Get(name) == "true" }
