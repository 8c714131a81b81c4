package nodeclass

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

var amiSelector = selector{"spec.amiSelectorTerms", v1alpha1.ReasonAMINotFound, "AMISelector did not match any AMIs"}

// imageQuery is one DescribeImages selector, and what its images are for.
type imageQuery struct {
	term
	selector cloud.ImageSelector
	variants []ami.Variant
}

// parameterQuery is an SSM parameter that should lead to an imageQuery.
type parameterQuery struct {
	term
	ami.Parameter
}

var general = []ami.Variant{ami.General}

func (r *Resolver) amis(ctx context.Context, request *Request) AMIs {
	written := request.Spec.AMISelectorTerms
	s := &search{selector: amiSelector, question: Digest(written)}
	var queries []imageQuery
	// An alias hides every other term, as in Karpenter.
	if i := slices.IndexFunc(written, func(t v1alpha1.AMISelectorTerm) bool { return t.Alias != nil }); i >= 0 {
		s.question = Digest(written, request.KubernetesVersion().String())
		t, alias := term{i, "alias " + rules.Quote(*written[i].Alias)}, ami.ParseAlias(*written[i].Alias)
		if problem := unsupported(request, alias); problem == "" {
			queries = r.aliasQueries(ctx, request, s, t, alias)
		} else if alias.Family == "" && len(request.Karpenter.AMIs) > 0 {
			s.beyondUs = append(s.beyondUs, s.describe(t, problem))
		} else {
			return AMIs{Outcome: Outcome{Question: s.question, Reason: v1alpha1.ReasonUnsupportedAlias, Message: s.describe(t, problem)}}
		}
	} else {
		queries = r.termQueries(ctx, request, s)
	}
	choices, held := r.choose(ctx, request, s, queries)

	outcome, from := s.conclude(len(choices) > 0, len(request.Karpenter.AMIs) > 0)
	result := AMIs{Outcome: outcome}
	if outcome.Reason == amiSelector.notFoundReason && len(held) > 0 {
		result.Reason, result.Message, result.Held = v1alpha1.ReasonAMITooNew, describeHold(held), held
	}
	switch from {
	case fromAWS:
		result.Choices, result.Held = choices, held
		for _, choice := range choices {
			result.Items = append(result.Items, choice.API(request.Now))
		}
	case fromKarpenter:
		result.Items = slices.Clone(request.Karpenter.AMIs)
	}
	return result
}

// unsupported says why an alias cannot be looked up, or "".
func unsupported(request *Request, alias ami.Alias) string {
	kubernetes := request.KubernetesVersion()
	switch {
	case alias.Family == "":
		return "names a family that nodegate does not know"
	case kubernetes == nil:
		return `needs a Kubernetes version, written like "1.34"`
	case !ami.PublishedFor(alias.Family, kubernetes):
		return fmt.Sprintf("has no AMIs for Kubernetes %s", kubernetes)
	case len(alias.Parameters(kubernetes)) == 0:
		return "cannot be pinned: Windows has only latest"
	default:
		return ""
	}
}

func (r *Resolver) aliasQueries(ctx context.Context, request *Request, s *search, t term, alias ami.Alias) []imageQuery {
	var parameters []parameterQuery
	for _, parameter := range alias.Parameters(request.KubernetesVersion()) {
		parameters = append(parameters, parameterQuery{t, parameter})
	}
	// Not every release has every variant, so only the lack of all is worth a word.
	queries, absent := r.follow(ctx, request, s, parameters)
	if len(absent) == len(parameters) {
		s.miss(t, fmt.Sprintf("has no release for Kubernetes %s in this region: SSM has no parameter %s, nor one for another variant",
			request.KubernetesVersion(), strconv.Quote(absent[0].Name)))
	}
	return queries
}

// termQueries reads terms as Karpenter does: the id hides the parameter, and the parameter hides the rest.
func (r *Resolver) termQueries(ctx context.Context, request *Request, s *search) []imageQuery {
	var queries []imageQuery
	var parameters []parameterQuery
	for i, w := range withinLimit(s, request.Spec.AMISelectorTerms) {
		id, parameter, name, owner := ptr.Deref(w.ID, ""), ptr.Deref(w.SSMParameter, ""), ptr.Deref(w.Name, ""), ptr.Deref(w.Owner, "")
		switch {
		case id != "":
			queries = append(queries, imageQuery{term{i, "id " + rules.Quote(id)}, cloud.ImageSelector{ID: id}, general})
		case parameter != "":
			t := term{i, "ssmParameter " + rules.Quote(parameter)}
			parameters = append(parameters, parameterQuery{t, ami.Parameter{Name: parameter, Variants: general}})
		case name != "" || owner != "" || len(w.Tags) > 0:
			queries = append(queries, filterQuery(i, name, owner, w.Tags))
		case w.Tags != nil:
			s.invalid = append(s.invalid, s.describe(term{i, describeTags(nil)}, "would match every public image"))
		default:
			s.blank(i)
		}
	}
	followed, absent := r.follow(ctx, request, s, parameters)
	for _, parameter := range absent {
		s.miss(parameter.term, "names a parameter that does not exist")
	}
	return append(queries, followed...)
}

func filterQuery(index int, name, owner string, tags map[string]string) imageQuery {
	selector := cloud.ImageSelector{Name: name, Tags: tags}
	var asks []string
	if name != "" {
		asks = append(asks, "name "+rules.Quote(name))
	}
	if owner != "" {
		selector.Owners, asks = []string{owner}, append(asks, "owner "+rules.Quote(owner))
	} else if name != "" {
		selector.Owners, asks = []string{"self", "amazon"}, append(asks, "owner self or amazon")
	}
	if len(tags) > 0 {
		asks = append(asks, describeTags(tags))
	}
	return imageQuery{term{index, strings.Join(asks, ", ")}, selector, general}
}

// follow reads the image ids that parameters hold. Only "not found" makes one absent; an error never does.
func (r *Resolver) follow(ctx context.Context, request *Request, s *search, parameters []parameterQuery) (queries []imageQuery, absent []parameterQuery) {
	names := make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
	}
	for i, answer := range r.Cloud.Parameters(ctx, request.FreshAfter, names...) {
		parameter := parameters[i]
		switch {
		case !answered(s, parameter.term, answer):
		case answer.Value == nil:
			absent = append(absent, parameter)
		case !strings.HasPrefix(answer.Value.Value, "ami-"):
			// The value may be anything, a secret included.
			s.miss(parameter.term, "names a parameter that holds no AMI id")
		default:
			t := term{parameter.index, parameter.asks + ", which gives " + rules.Quote(answer.Value.Value)}
			queries = append(queries, imageQuery{t, cloud.ImageSelector{ID: answer.Value.Value}, parameter.Variants})
		}
	}
	return queries, absent
}

func (r *Resolver) choose(ctx context.Context, request *Request, s *search, queries []imageQuery) ([]ami.Choice, []v1alpha1.HeldAMI) {
	selectors := make([]cloud.ImageSelector, len(queries))
	for i, query := range queries {
		selectors[i] = query.selector
	}
	selection := ami.NewSelection(request.Now)
	answers := r.Cloud.Images(ctx, request.FreshAfter, selectors...)
	for i, answer := range answers {
		if query := queries[i]; answered(s, query.term, answer) && !selection.Offer(answer.Value, query.variants...) {
			s.miss(query.term, "matches no available x86_64 or arm64 image")
		}
	}
	if request.hold.age == 0 {
		return selection.Choices(), nil
	}
	aged := ami.NewSelection(request.Now)
	for i, answer := range answers {
		aged.Offer(slices.DeleteFunc(slices.Clone(answer.Value), request.tooNew), queries[i].variants...)
	}
	return r.holdBack(ctx, request, s, selection.Choices(), aged)
}
