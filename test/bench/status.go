package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
)

const (
	awsLatency   = 50 * time.Millisecond
	readyTimeout = 5 * time.Minute
)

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

// statusSuite times node classes from the first create to the last Ready, on a new cluster each round.
func statusSuite(ctx context.Context, b *bench) error {
	for _, kind := range []selectors{shared, distinct} {
		for _, count := range sized(b, []int{1, 100, 500}, []int{20}) {
			nodegate := contender{name: "nodegate", round: func(ctx context.Context) (sample, error) {
				return b.statusRound(ctx, kind, count)
			}}
			title := fmt.Sprintf("Classes: %d; %s selectors; AWS %s away", count, kind.name, awsLatency)
			if err := b.compare(ctx, title, nodegate); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) statusRound(ctx context.Context, kind selectors, count int) (measured sample, err error) {
	err = withCluster(func(c *cluster) error {
		f := &fleet{amis: map[string][]string{}}
		if err := kind.fill(f, b.generator(), c, count); err != nil {
			return err
		}
		c.aws.SetLatency(awsLatency)
		return b.withManager(ctx, c, func(pid int) error {
			c.settle()
			var created, ready time.Duration
			used, err := usageDuring(pid, func() (err error) {
				created, ready, err = f.bringUp(ctx, c)
				return err
			})
			measured = sample{
				{"s to Ready", ready.Seconds()},
				{"s of creates", created.Seconds()},
				{"AWS calls", float64(c.aws.TotalCalls())},
				{"CPU s", used.cpuSeconds},
				{"peak MiB", used.peakMiB},
			}
			return err
		})
	})
	return measured, err
}

func (f *fleet) bringUp(ctx context.Context, c *cluster) (created, ready time.Duration, err error) {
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
		return f.awaitReports(ctx, c)
	})
	err = group.Wait()
	return created, ready, err
}

func (f *fleet) awaitReports(ctx context.Context, c *cluster) error {
	reports := c.listWatch(&v1alpha1.NodeClassReportList{})
	ready := sets.New[string]()
	_, err := watchtools.UntilWithSync(ctx, reports, &v1alpha1.NodeClassReport{}, nil, func(event watch.Event) (bool, error) {
		report := event.Object.(*v1alpha1.NodeClassReport)
		if !meta.IsStatusConditionTrue(report.Status.Conditions, v1alpha1.ConditionReady) {
			return false, nil
		}
		var ids []string
		for _, image := range report.Status.AMIs {
			ids = append(ids, image.ID)
		}
		slices.Sort(ids)
		if want := f.amis[report.Name]; !slices.Equal(slices.Compact(ids), want) {
			return false, fmt.Errorf("%s is Ready with the AMIs %v, want %v", report.Name, ids, want)
		}
		return ready.Insert(report.Name).Len() == len(f.classes), nil
	})
	if err != nil {
		return fmt.Errorf("with %d of %d classes Ready: %w", ready.Len(), len(f.classes), err)
	}
	return nil
}
