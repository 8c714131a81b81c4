package awssim

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// AutoScalingGroup is a group as a test says that it is. The simulator launches nothing.
type AutoScalingGroup struct {
	Name              string
	Created           time.Time
	Desired, Min, Max int
	// TypeWeights are those of the instance types in a mixed instances policy.
	TypeWeights []int
	// CapacityType is empty, vcpu or memory-mib.
	CapacityType              string
	Deleting, LaunchSuspended bool
	Tags                      map[string]string
	Instances                 []GroupInstance
	Activities                []Activity
}

// GroupInstance is an instance of a group. Its State defaults to InService.
type GroupInstance struct {
	ID     string `xml:"InstanceId"`
	Image  string `xml:"ImageId,omitempty"`
	State  string `xml:"LifecycleState"`
	Weight int    `xml:"WeightedCapacity,omitempty"`
}

// ProviderID is what the instance's Node has in its spec.
func (i GroupInstance) ProviderID() string { return "aws:///" + Region + "a/" + i.ID }

// Activity is an entry in a group's history.
type Activity struct {
	Description, StatusCode string
	StatusMessage           string `xml:",omitempty"`
	StartTime               time.Time
}

// Launched is the activity of a launch that worked.
func Launched(instanceID string, at time.Time) Activity {
	return Activity{Description: "Launching a new EC2 instance: " + instanceID, StatusCode: "Successful", StartTime: at.UTC()}
}

// LaunchFailed is the activity of a launch that got no instance.
func LaunchFailed(message string, at time.Time) Activity {
	return Activity{Description: "Launching a new EC2 instance.  Status Reason: " + message, StatusCode: "Failed", StatusMessage: message, StartTime: at.UTC()}
}

// PutAutoScalingGroup adds or replaces groups.
func (s *Server) PutAutoScalingGroup(groups ...AutoScalingGroup) {
	s.update(func() {
		for _, group := range groups {
			group.Tags, group.Instances, group.Activities = maps.Clone(group.Tags), slices.Clone(group.Instances), slices.Clone(group.Activities)
			for i := range group.Instances {
				group.Instances[i].State = cmp.Or(group.Instances[i].State, "InService")
			}
			slices.SortStableFunc(group.Activities, func(a, b Activity) int { return b.StartTime.Compare(a.StartTime) })
			s.scalingGroups[group.Name] = group
		}
	})
}

// RemoveAutoScalingGroup deletes a group at once.
func (s *Server) RemoveAutoScalingGroup(name string) {
	s.update(func() { delete(s.scalingGroups, name) })
}

type groupXML struct {
	AutoScalingGroupName              string
	DesiredCapacity, MinSize, MaxSize int
	CreatedTime                       time.Time
	Overrides                         []overrideXML   `xml:"MixedInstancesPolicy>LaunchTemplate>Overrides>member"`
	DesiredCapacityType               string          `xml:",omitempty"`
	Status                            string          `xml:",omitempty"`
	Suspended                         []processXML    `xml:"SuspendedProcesses>member"`
	Tags                              []groupTagXML   `xml:"Tags>member"`
	Instances                         []GroupInstance `xml:"Instances>member"`
}

type overrideXML struct{ WeightedCapacity int }

type processXML struct{ ProcessName string }

type groupTagXML struct{ Key, Value string }

func (g *AutoScalingGroup) xml() groupXML {
	out := groupXML{
		AutoScalingGroupName: g.Name, DesiredCapacity: g.Desired, MinSize: g.Min, MaxSize: g.Max,
		DesiredCapacityType: g.CapacityType, Instances: g.Instances, CreatedTime: g.Created.UTC(),
	}
	for _, weight := range g.TypeWeights {
		out.Overrides = append(out.Overrides, overrideXML{weight})
	}
	if g.Deleting {
		out.Status = "Delete in progress"
	}
	if g.LaunchSuspended {
		out.Suspended = []processXML{{"Launch"}}
	}
	for _, tag := range tagsXML(g.Tags) {
		out.Tags = append(out.Tags, groupTagXML(tag))
	}
	return out
}

func (s *Server) describeAutoScalingGroups(r Request) (any, *apiError) {
	names, keys := r.List("AutoScalingGroupNames.member"), r.List("Filters.member.1.Values.member")
	if filter := r.Params.Get("Filters.member.1.Name"); (filter != "" && filter != "tag-key") || r.Params.Has("Filters.member.2.Name") {
		return nil, badRequest("ValidationError", "awssim simulates one filter, tag-key")
	}
	const usual = 50
	if limit, _ := strconv.Atoi(r.Params.Get("MaxRecords")); len(names) > max(usual, limit) {
		return nil, badRequest("ValidationError", "The number of group names that may be passed in is limited to MaxRecords")
	}
	var matching []groupXML
	for name, group := range s.scalingGroups {
		tagged := slices.ContainsFunc(keys, func(key string) bool { _, has := group.Tags[key]; return has })
		if (len(names) == 0 || slices.Contains(names, name)) && (len(keys) == 0 || tagged) {
			matching = append(matching, group.xml())
		}
	}
	slices.SortFunc(matching, func(a, b groupXML) int { return strings.Compare(a.AutoScalingGroupName, b.AutoScalingGroupName) })
	page, token, err := records(matching, r, usual, s.paging)
	return struct {
		Groups    []groupXML `xml:"AutoScalingGroups>member"`
		NextToken string     `xml:",omitempty"`
	}{page, token}, err
}

func (s *Server) describeScalingActivities(r Request) (any, *apiError) {
	page, token, err := records(s.scalingGroups[r.Params.Get("AutoScalingGroupName")].Activities, r, maxRecords, s.paging)
	return struct {
		Activities []Activity `xml:"Activities>member"`
		NextToken  string     `xml:",omitempty"`
	}{page, token}, err
}

const maxRecords = 100

// records pages as Auto Scaling does: always, and perhaps with fewer items than were asked for.
func records[T any](all []T, r Request, usual int, paging Paging) (page []T, nextToken string, _ *apiError) {
	limit, err := strconv.Atoi(cmp.Or(r.Params.Get("MaxRecords"), strconv.Itoa(usual)))
	if err != nil || limit < 1 || limit > maxRecords {
		return nil, "", badRequest("ValidationError", "MaxRecords must be from 1 to %d", maxRecords)
	}
	from, err := strconv.Atoi(cmp.Or(r.Params.Get("NextToken"), "0"))
	if err != nil || from < 0 {
		return nil, "", badRequest("InvalidNextToken", "The token is not valid")
	}
	to := from + min(limit, cmp.Or(paging.Size, limit))
	if to < len(all) {
		nextToken = strconv.Itoa(to)
	}
	return all[min(from, len(all)):min(to, len(all))], nextToken, nil
}
