package nodeclass_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
)

type (
	spec    = v1alpha1.NodeClassSpec
	amiTerm = v1alpha1.AMISelectorTerm
	tags    = map[string]string
)

// baseSpec selects whatever has a tag.
func baseSpec() spec {
	return spec{
		AMIFamily:                  new(v1alpha1.AMIFamilyCustom),
		AMISelectorTerms:           []amiTerm{{Tags: tags{"*": "*"}}},
		SubnetSelectorTerms:        []v1alpha1.SubnetSelectorTerm{{Tags: tags{"*": "*"}}},
		SecurityGroupSelectorTerms: []v1alpha1.SecurityGroupSelectorTerm{{Tags: tags{"*": "*"}}},
		InstanceProfile:            new(account.InstanceProfile.Name),
	}
}

func selecting(terms ...amiTerm) spec {
	s := baseSpec()
	s.AMISelectorTerms = terms
	return s
}

func aliased(alias string) spec {
	s := selecting(amiTerm{Alias: &alias})
	s.AMIFamily = nil
	return s
}

func image(name string) awssim.Image {
	img := awssim.Image{ID: "ami-" + name, Name: name, Tags: tags{"foo": "bar", "Name": name}}
	if strings.HasPrefix(name, "arm64") {
		img.Architecture = "arm64"
	}
	return img
}

func putImages() {
	newer := image("amd64-standard-new")
	newer.Created, newer.Tags["Name"] = epoch.Add(time.Minute), "amd64-standard"
	aws.PutImage(newer, image("amd64-standard"), image("amd64-nvidia"), image("amd64-neuron"), image("arm64-standard"), image("arm64-nvidia"))
}

// The public parameters for Kubernetes 1.32.
const (
	eks = "/aws/service/eks/optimized-ami/1.32"
	p1  = eks + "/amazon-linux-2023/x86_64/standard/recommended/image_id"
	p2  = eks + "/amazon-linux-2023/x86_64/nvidia/recommended/image_id"
	p3  = eks + "/amazon-linux-2023/x86_64/neuron/recommended/image_id"
	p4  = eks + "/amazon-linux-2023/arm64/standard/recommended/image_id"
	p5  = eks + "/amazon-linux-2023/arm64/nvidia/recommended/image_id"
	p6  = eks + "/amazon-linux-2/recommended/image_id"
	p7  = eks + "/amazon-linux-2-gpu/recommended/image_id"
	p8  = eks + "/amazon-linux-2-arm64/recommended/image_id"
	p9  = "/aws/service/bottlerocket/aws-k8s-1.32/x86_64/latest/image_id"
	p10 = "/aws/service/bottlerocket/aws-k8s-1.32/arm64/latest/image_id"
	p11 = "/aws/service/bottlerocket/aws-k8s-1.32-nvidia/x86_64/latest/image_id"
	p12 = "/aws/service/bottlerocket/aws-k8s-1.32-nvidia/arm64/latest/image_id"
	p13 = "/aws/service/ami-windows-latest/Windows_Server-2019-English-Core-EKS_Optimized-1.32/image_id"
	p14 = "/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.32/image_id"
)

// imageNames gives, for each parameter, the name of the image that it points at.
type imageNames map[string]string

func putParameters(names imageNames) {
	for parameter, name := range names {
		aws.PutParameter(awssim.Parameter{Name: parameter, Value: "ami-" + name})
	}
}

func publish(release awssim.Release) []awssim.ReleaseImage {
	GinkgoHelper()
	images, err := aws.PublishRelease(release)
	Expect(err).NotTo(HaveOccurred())
	return images
}

func al2023(release string) awssim.Release {
	return awssim.Release{Family: "al2023", KubernetesVersion: "1.32", Version: release}
}

func launchClass(s spec) *v1alpha1.LaunchClass {
	GinkgoHelper()
	class := &v1alpha1.LaunchClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Spec: v1alpha1.LaunchClassSpec{NodeClassSpec: s}}
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	return class
}

func ec2NodeClass(s spec) *karpenter.EC2NodeClass {
	GinkgoHelper()
	class := &karpenter.EC2NodeClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Spec: s}
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	return class
}

func edit(object client.Object, change func()) {
	GinkgoHelper()
	original := object.DeepCopyObject().(client.Object)
	change()
	Expect(cluster.Client.Patch(ctx, object, client.MergeFrom(original))).To(Succeed())
}

func recheck(class client.Object, value string) {
	GinkgoHelper()
	edit(class, func() { class.SetAnnotations(tags{v1alpha1.AnnotationRecheck: value}) })
}

func reportOf(class client.Object) func() (*v1alpha1.NodeClassReport, error) {
	return func() (*v1alpha1.NodeClassReport, error) {
		report := &v1alpha1.NodeClassReport{}
		return report, cluster.Client.Get(ctx, client.ObjectKeyFromObject(class), report)
	}
}

// statusOf reads a LaunchClass's status, or that of an EC2NodeClass's report.
func statusOf(class client.Object) func() (*v1alpha1.NodeClassStatus, error) {
	return func() (*v1alpha1.NodeClassStatus, error) {
		if _, reported := class.(*karpenter.EC2NodeClass); reported {
			report, err := reportOf(class)()
			return &report.Status.NodeClassStatus, err
		}
		stored := &v1alpha1.LaunchClass{}
		return &stored.Status, cluster.Client.Get(ctx, client.ObjectKeyFromObject(class), stored)
	}
}

// eventsOf reads the Events about a LaunchClass or a report, each as "Type Reason: note".
func eventsOf(class client.Object) func() ([]string, error) {
	return func() (lines []string, err error) {
		var events eventsv1.EventList
		err = cluster.Client.List(ctx, &events, client.MatchingFields{"regarding.name": class.GetName()})
		for _, event := range events.Items {
			lines = append(lines, fmt.Sprintf("%s %s: %s", event.Type, event.Reason, event.Note))
		}
		return lines, err
	}
}
