//go:build e2e

// Package install_test installs, upgrades and removes nodegate in each way that the docs offer.
package install_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/nodegate/nodegate/test/controlplane"
)

func TestInstall(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "install")
}

var (
	cp               *controlplane.ControlPlane
	ctx              = context.Background()
	chart            = controlplane.Path("config", "chart")
	ours             = client.MatchingLabels{"app.kubernetes.io/name": "nodegate"}
	helmPath, assets string
)

var _ = BeforeSuite(func() {
	helmPath = run(exec.Command(controlplane.Path("hack", "helm.sh")))
	assets = run(exec.Command(controlplane.Path("hack", "control-plane.sh")))
	cp = must(controlplane.Start(controlplane.Options{APIServer: routeToEndpoints, CRDs: []controlplane.CRDSource{
		controlplane.Karpenter, controlplane.CertManager,
	}}))
	DeferCleanup(cp.Stop)
	removeCRDs()
	startComponent("kube-controller-manager", "--controllers=deployment,replicaset,serviceaccount,namespace,garbagecollector",
		"--kube-api-qps=200", "--kube-api-burst=400")
})

// routeToEndpoints keeps the API server from dialling a Service's cluster IP, which here would be another host's address.
func routeToEndpoints(server *envtest.APIServer) {
	server.Configure().Set("enable-aggregator-routing", "true")
}

// startComponent runs one of Kubernetes' own programs against the control plane, with no port of its own.
func startComponent(name string, args ...string) {
	GinkgoHelper()
	cmd := exec.Command(filepath.Join(assets, name),
		append(args, "--kubeconfig="+cp.Kubeconfig, "--secure-port=0", "--leader-elect=false")...)
	session, err := gexec.Start(cmd, nil, nil)
	Expect(err).NotTo(HaveOccurred(), "KUBEBUILDER_ASSETS must hold %s, as conda-forge's kubernetes-server does", name)
	DeferCleanup(func() { Expect(session.Kill().Wait()).To(gexec.Exit(137), "%s", session.Err.Contents()) })
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// run returns the standard output of a command that must succeed.
func run(cmd *exec.Cmd) string {
	GinkgoHelper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), "%s\n%s%s", cmd, out, &stderr)
	return strings.TrimSpace(string(out))
}

// printed returns all that a command prints, whatever its exit code.
func printed(cmd *exec.Cmd) string {
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func kubectl(args ...string) string {
	GinkgoHelper()
	return run(cp.Kubectl(args...))
}

func fed(cmd *exec.Cmd, input string) *exec.Cmd {
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// inCluster prepares a program that finds the control plane and its kubectl in the environment.
func inCluster(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = cp.Kubectl().Env
	cmd.Env = append(cmd.Env, "PATH="+assets+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

func makeTarget(args ...string) {
	GinkgoHelper()
	run(inCluster("make", append([]string{"-C", controlplane.Path()}, args...)...))
}

func helm(namespace string, args ...string) *exec.Cmd {
	return inCluster(helmPath, slices.Concat(args, []string{"--namespace", namespace})...)
}

func template(namespace, values string) *exec.Cmd {
	return fed(helm(namespace, "template", "nodegate", chart, "--set=image.repository=nodegate", "--values=-"), values)
}

// byName indexes manifests by kind and name.
func byName(manifests string) map[string]*unstructured.Unstructured {
	GinkgoHelper()
	objects := map[string]*unstructured.Unstructured{}
	for _, object := range must(controlplane.Objects(manifests)) {
		objects[object.GetKind()+"/"+object.GetName()] = object
	}
	return objects
}

func podsIn(namespace string) func() ([]corev1.Pod, error) {
	return func() ([]corev1.Pod, error) {
		var pods corev1.PodList
		err := cp.Client.List(ctx, &pods, client.InNamespace(namespace), ours)
		return pods.Items, err
	}
}

func removeCRDs() {
	GinkgoHelper()
	kubectl("delete", "--ignore-not-found", "-k", controlplane.Path("config", "crd"))
}

func sample(name string) string { return controlplane.Path("config", "samples", name+".yaml") }
