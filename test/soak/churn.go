package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

// lifetime is how many rounds an object lives.
const lifetime = 20

// churn never uses a name twice, so that whatever is kept by name and not dropped shows as growth.
type churn struct {
	client client.Client
	aws    *awssim.Server
	class  *v1alpha1.LaunchClass

	rounds int
	living [lifetime][]client.Object
}

func newChurn(ctx context.Context, cp *controlplane.ControlPlane, aws *awssim.Server) (*churn, error) {
	kubernetes, err := cp.KubernetesVersion()
	if err != nil {
		return nil, err
	}
	class := controlplane.WorkingClass(aws, aws.SeedAccount(clusterName, kubernetes.String()))
	class.GenerateName = ""
	return &churn{client: cp.Client, aws: aws, class: class}, capi.Create(ctx, cp.Client, capi.Class(metav1.NamespaceDefault)...)
}

func nameOf(round int) string { return "round-" + strconv.Itoa(round) }

// round replaces the oldest of every kind that nodegate follows, and makes an edit and a denial.
func (c *churn) round(ctx context.Context) error {
	name, slot := nameOf(c.rounds), &c.living[c.rounds%lifetime]
	for _, object := range *slot {
		if err := c.client.Delete(ctx, object); err != nil {
			return err
		}
	}
	c.aws.RemoveAutoScalingGroup(nameOf(c.rounds - lifetime))
	c.rounds++

	class := c.class.DeepCopy()
	class.Name = name
	if err := c.client.Create(ctx, controlplane.Unlaunchable(class)); !apierrors.IsInvalid(err) {
		return errors.Join(errors.New("a bad class was not denied"), err)
	}
	instance := awssim.GroupInstance{ID: awssim.ID("i", name)}
	c.aws.PutAutoScalingGroup(awssim.AutoScalingGroup{
		Name: name, Desired: 1, Max: 1, Instances: []awssim.GroupInstance{instance},
		Tags: map[string]string{"kubernetes.io/cluster/" + clusterName: "owned"},
	})
	named := metav1.ObjectMeta{Name: name}
	ec2 := &karpenter.EC2NodeClass{ObjectMeta: named, Spec: *class.Spec.NodeClassSpec.DeepCopy()}
	*slot = append(controlplane.NodePoolWithClaims(name, name, 1), class, ec2, controlplane.ReadyNode(name, instance.ProviderID()))
	if c.rounds%5 == 0 {
		*slot = append(*slot, &v1alpha1.NodePolicy{ObjectMeta: named, Spec: v1alpha1.NodePolicySpec{
			Mode: v1alpha1.ModeAudit, Custom: []v1alpha1.CustomRule{{
				Name: "named", Expression: "object.metadata.name != " + strconv.Quote(name), Message: "the name is taken",
			}},
		}})
	}
	for _, object := range *slot {
		if err := c.client.Create(ctx, object); err != nil {
			return err
		}
	}
	if c.rounds%2 == 0 {
		topology := capi.Cluster{Namespace: metav1.NamespaceDefault, Name: name, Workers: 1}.Objects()
		for _, object := range topology {
			*slot = append(*slot, object)
		}
		if err := capi.Create(ctx, c.client, topology...); err != nil {
			return err
		}
	}
	retag := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"tags": {"edited": "yes"}}}`))
	return errors.Join(c.client.Patch(ctx, ec2, retag), c.awaitReady(ctx, class))
}

// awaitReady keeps a manager that has stopped working from passing as flat.
func (c *churn) awaitReady(ctx context.Context, class *v1alpha1.LaunchClass) error {
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := c.client.Get(ctx, client.ObjectKeyFromObject(class), class)
		return meta.IsStatusConditionTrue(class.Status.Conditions, v1alpha1.ConditionReady), err
	})
	if err != nil {
		return fmt.Errorf("waiting for a class to be ready: %w; it has %v", err, class.Status.Conditions)
	}
	return nil
}
