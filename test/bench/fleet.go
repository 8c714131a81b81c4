package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
)

const readyTimeout = 5 * time.Minute

// fleet is node classes yet to be created, with the AMI ids that each must resolve to.
type fleet struct {
	classes []client.Object
	amis    map[string][]string
}

func (f *fleet) add(class *karpenter.EC2NodeClass, term v1alpha1.AMISelectorTerm, amis ...string) {
	class.Spec.AMISelectorTerms = []v1alpha1.AMISelectorTerm{term}
	f.classes = append(f.classes, class)
	f.amis[class.Name] = slices.Sorted(slices.Values(amis))
}

// selectors fill a fleet, and put the images that it selects in the account.
type selectors struct {
	name string
	fill func(f *fleet, g generator, c *cluster, count int) error
}

var shared = selectors{"shared", func(f *fleet, g generator, c *cluster, count int) error {
	images, err := c.aws.PublishRelease(awssim.Release{Family: "al2023", KubernetesVersion: c.kubernetes, Version: "v20250915"})
	var ids []string
	for _, image := range images {
		ids = append(ids, image.ID)
	}
	for i := range count {
		f.add(g.class(i, typical), v1alpha1.AMISelectorTerm{Alias: new("al2023@latest")}, ids...)
	}
	return err
}}

// Each class has an image of its own: half select it by tag, half by name.
var distinct = selectors{"distinct", func(f *fleet, g generator, c *cluster, count int) error {
	for i := range count {
		class := g.class(i, typical)
		image := awssim.Image{ID: awssim.ID("ami", class.Name), Name: "node-" + class.Name, Tags: map[string]string{"class": class.Name}}
		c.aws.PutImage(image)
		term := v1alpha1.AMISelectorTerm{Tags: image.Tags}
		if i%2 == 1 {
			term = v1alpha1.AMISelectorTerm{Name: &image.Name, Owner: new(awssim.AccountID)}
		}
		f.add(class, term, image.ID)
	}
	return nil
}}

func (s selectors) fleet(g generator, c *cluster, count int) (*fleet, error) {
	f := &fleet{amis: map[string][]string{}}
	return f, s.fill(f, g, c, count)
}

// bringUp creates the classes, and waits until an object of the given kind says of each that it is Ready.
func (f *fleet) bringUp(ctx context.Context, c *cluster, kind schema.GroupVersionKind) (created, ready time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	group.Go(func() error {
		defer func() { created = time.Since(start) }()
		return c.createAll(ctx, f.classes)
	})
	group.Go(func() error {
		defer func() { ready = time.Since(start) }()
		return f.await(ctx, c, kind)
	})
	err = group.Wait()
	return created, ready, err
}

// resolved is what nodegate's status and Karpenter's have in common.
type resolved struct {
	Conditions     []metav1.Condition `json:"conditions"`
	AMIs           []resource         `json:"amis"`
	Subnets        []resource         `json:"subnets"`
	SecurityGroups []resource         `json:"securityGroups"`
}

type resource struct {
	ID string `json:"id"`
}

func readyStatus(object *unstructured.Unstructured) (status resolved, ready bool, err error) {
	fields, _ := object.Object["status"].(map[string]any)
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &status)
	return status, err == nil && meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady), err
}

func sortedIDs(resources []resource) []string {
	ids := sets.New[string]()
	for _, r := range resources {
		ids.Insert(r.ID)
	}
	return sets.List(ids)
}

func (f *fleet) await(ctx context.Context, c *cluster, kind schema.GroupVersionKind) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	ready := sets.New[string]()
	_, err := watchtools.UntilWithSync(ctx, c.listWatch(list), &unstructured.Unstructured{}, nil, func(event watch.Event) (bool, error) {
		object := event.Object.(*unstructured.Unstructured)
		status, isReady, err := readyStatus(object)
		if !isReady {
			return false, err
		}
		if want := f.amis[object.GetName()]; !slices.Equal(sortedIDs(status.AMIs), want) ||
			len(status.Subnets) != len(c.account.Subnets) || len(status.SecurityGroups) != len(c.account.SecurityGroups) {
			return false, fmt.Errorf("%s is Ready with %+v, want the AMIs %v and every subnet and security group", object.GetName(), status, want)
		}
		return ready.Insert(object.GetName()).Len() == len(f.classes), nil
	})
	if err != nil {
		return fmt.Errorf("with %d of %d classes Ready: %w", ready.Len(), len(f.classes), err)
	}
	return nil
}
