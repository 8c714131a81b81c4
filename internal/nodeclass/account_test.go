package nodeclass_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/nodeclass"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
	"github.com/nodegate/nodegate/test/awssim"
)

// world is a simulated account with a 1.34 cluster, and a class that is ready in it.
type world struct {
	*awssim.Server
	awssim.Account

	clusterName string
	class       v1alpha1.LaunchClassSpec
	last        v1alpha1.NodeClassStatus
}

func newWorld() *world {
	server, err := awssim.Start(awssim.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Close)
	server.Setenv(GinkgoT().Setenv)
	w := &world{Server: server, Account: server.SeedAccount("prod", "1.34"), clusterName: "prod"}
	w.publish("al2023", "1.34", "v20260101")
	discovery := map[string]string{awssim.DiscoveryTag: "prod"}
	w.class.NodeClassSpec = v1alpha1.NodeClassSpec{
		AMISelectorTerms:           []v1alpha1.AMISelectorTerm{{Alias: new("al2023@latest")}},
		SubnetSelectorTerms:        []v1alpha1.SubnetSelectorTerm{{Tags: discovery}},
		SecurityGroupSelectorTerms: []v1alpha1.SecurityGroupSelectorTerm{{Tags: discovery}},
		Role:                       &w.Role.Name,
	}
	return w
}

// publish returns the id of the release's standard x86 image.
func (w *world) publish(family, kubernetes, release string) string {
	images, err := w.PublishRelease(awssim.Release{Family: family, KubernetesVersion: kubernetes, Version: release})
	Expect(err).NotTo(HaveOccurred())
	return images[0].ID
}

func (w *world) selectImage(family v1alpha1.AMIFamily, id string) {
	w.class.AMIFamily, w.class.AMISelectorTerms = &family, []v1alpha1.AMISelectorTerm{{ID: &id}}
}

func (w *world) mount(device, size string) *v1alpha1.BlockDevice {
	ebs := &v1alpha1.BlockDevice{VolumeSize: &size, Encrypted: new(true)}
	w.class.BlockDeviceMappings = append(w.class.BlockDeviceMappings, v1alpha1.BlockDeviceMapping{DeviceName: &device, EBS: ebs})
	return ebs
}

// status carries on from the last one with empty caches, as a restarted manager would.
func (w *world) status() *v1alpha1.NodeClassStatus {
	resolver := &nodeclass.Resolver{Cloud: cloud.New(cloud.Options{}), ClusterName: w.clusterName}
	input := classrules.Input{Spec: &w.class.NodeClassSpec, SpecVersion: w.class.KubernetesVersion, ClusterVersion: version.MajorMinor(1, 34)}
	status := resolver.Assess(context.Background(), nodeclass.Class{
		Request: nodeclass.Request{Input: input, Now: time.Now()}, Object: &metav1.ObjectMeta{}, Last: w.last,
	}).Status
	w.last = *status
	return status
}

// haveCheck also holds that only a failure leaves the class unready.
func haveCheck(name string, result v1alpha1.CheckResult, reason string, message ...types.GomegaMatcher) types.GomegaMatcher {
	unready := ""
	if result == v1alpha1.CheckFailed {
		unready = reason
	}
	return And(HaveField("Reason", unready), HaveField("Checks", ContainElement(And(
		HaveField("Name", name), HaveField("Result", result), HaveField("Reason", reason), HaveField("Message", And(message...))))))
}

func fail(name, reason, format string, args ...any) types.GomegaMatcher {
	return haveCheck(name, v1alpha1.CheckFailed, reason, ContainSubstring(fmt.Sprintf(format, args...)))
}

func warn(name, reason, format string, args ...any) types.GomegaMatcher {
	return haveCheck(name, v1alpha1.CheckWarning, reason, ContainSubstring(fmt.Sprintf(format, args...)))
}

func pass(name string) types.GomegaMatcher { return haveCheck(name, v1alpha1.CheckPassed, "") }

func leaveUnchecked(name, why string) types.GomegaMatcher {
	return haveCheck(name, v1alpha1.CheckNotChecked, "", HavePrefix("Not checked: "+why))
}

func beSynced(status metav1.ConditionStatus) types.GomegaMatcher {
	return HaveField("Conditions", ContainElement(And(HaveField("Type", "Synced"), HaveField("Status", status))))
}
