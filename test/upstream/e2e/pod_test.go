//go:build e2e

package e2e

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	kubeletInterval = 250 * time.Millisecond
	// endpointLag is how long a terminating pod still gets new connections.
	endpointLag = 2 * time.Second
)

// pod is a process, with the little that a kubelet does for it: a Secret volume and a readiness probe.
type pod struct {
	*controlplane.Process
	owner                    *deployment
	log                      *gbytes.Buffer
	volume                   string
	webhook, health, metrics string
	stopKubelet              func()
}

func startPod(owner *deployment) *pod {
	p := &pod{
		owner: owner, log: gbytes.NewBuffer(), volume: must(os.MkdirTemp("", "nodegate-certs-")),
		webhook: must(controlplane.FreeAddress()), health: must(controlplane.FreeAddress()), metrics: must(controlplane.FreeAddress()),
	}
	spec := owner.Spec.Template.Spec
	Expect(spec.Volumes).To(HaveExactElements(HaveField("Secret.Optional", HaveValue(BeTrue()))), "a kubelet would not start the pod without its Secret")
	cmd := p.command(spec.Containers[0])
	var err error
	p.Process, err = controlplane.StartProcess(ctx, cmd, "http://"+p.health+spec.Containers[0].LivenessProbe.HTTPGet.Path)
	Expect(err).NotTo(HaveOccurred(), "%s", p.log.Contents())

	kubelet, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	p.stopKubelet = func() {
		stop()
		<-stopped
	}
	go func() {
		defer GinkgoRecover()
		defer close(stopped)
		wait.UntilWithContext(kubelet, func(ctx context.Context) {
			secret := &corev1.Secret{}
			if cluster.Client.Get(ctx, installed(spec.Volumes[0].Secret.SecretName), secret) == nil {
				Expect(p.project(secret)).To(Succeed())
			}
			routing.set(p.webhook, p.probe(spec.Containers[0].ReadinessProbe.HTTPGet.Path) == nil)
		}, kubeletInterval)
	}()
	return p
}

// command has the shipped arguments, then those that a process needs for want of a pod's own network and files.
func (p *pod) command(container corev1.Container) *exec.Cmd {
	env, expansions := awssim.EnvFor("http://"+aws.address), []string{container.VolumeMounts[0].MountPath, p.volume}
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil {
			if from.FieldRef == nil || from.FieldRef.FieldPath != "metadata.namespace" {
				continue
			}
			variable.Value = controlplane.Namespace
		}
		env, expansions = append(env, variable.Name+"="+variable.Value), append(expansions, "$("+variable.Name+")", variable.Value)
	}
	cmd := exec.Command(p.owner.binary)
	for _, arg := range container.Args {
		cmd.Args = append(cmd.Args, strings.NewReplacer(expansions...).Replace(arg))
	}
	host, port, _ := net.SplitHostPort(p.webhook)
	cmd.Args = append(cmd.Args, "--kubeconfig="+p.owner.kubeconfig, "--leader-election-namespace="+controlplane.Namespace, "--cluster-name="+clusterName,
		"--webhook-host="+host, "--webhook-port="+port, "--health-probe-bind-address="+p.health, "--metrics-bind-address="+p.metrics)
	cmd.Env, cmd.Stdout, cmd.Stderr = controlplane.EnvWithAWS(env), p.log, p.log
	return cmd
}

// project updates the volume as a kubelet does, by swapping the link that every file points through.
func (p *pod) project(secret *corev1.Secret) error {
	in := func(elem ...string) string { return filepath.Join(p.volume, filepath.Join(elem...)) }
	version := ".." + secret.ResourceVersion
	err := os.Mkdir(in(version), 0o700)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	for name, content := range secret.Data {
		err = errors.Join(err, os.WriteFile(in(version, name), content, 0o600))
		if linking := os.Symlink(filepath.Join("..data", name), in(name)); !errors.Is(linking, os.ErrExist) {
			err = errors.Join(err, linking)
		}
	}
	return errors.Join(err, os.Symlink(version, in("..next")), os.Rename(in("..next"), in("..data")))
}

func (p *pod) probe(path string) error {
	_, err := controlplane.Fetch(http.DefaultClient, "http://"+p.health+path)
	return err
}

func (p *pod) awaitReady() {
	GinkgoHelper()
	Eventually(routing.has).WithArguments(p.webhook).Should(BeTrue(), func() string { return string(p.log.Contents()) })
}

func (p *pod) metric(name string) func() (float64, error) {
	return func() (float64, error) {
		scrape, err := controlplane.Fetch(p.owner.scraper, "https://"+p.metrics+"/metrics")
		if err != nil {
			return 0, err
		}
		return controlplane.Metric(scrape, name)
	}
}

// terminate sends SIGTERM at once, and takes the pod out of the Service only later.
func (p *pod) terminate() {
	p.stopKubelet()
	Expect(p.Cmd.Process.Signal(syscall.SIGTERM)).To(Succeed())
	time.AfterFunc(endpointLag, func() { routing.set(p.webhook, false) })
}

func (p *pod) cleanUp() {
	p.stopKubelet()
	routing.set(p.webhook, false)
	Expect(os.RemoveAll(p.volume)).To(Succeed())
}
