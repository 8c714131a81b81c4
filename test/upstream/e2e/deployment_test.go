//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/test/controlplane"
)

func installed(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: controlplane.Namespace, Name: name}
}

// deployment runs the stored Deployment's pods as processes.
type deployment struct {
	appsv1.Deployment
	binary, kubeconfig string
	scraper            *http.Client
	pods               []*pod
}

func newDeployment() *deployment {
	d := &deployment{binary: must(cluster.Build()), kubeconfig: must(cluster.ManagerKubeconfig(ctx))}
	Expect(cluster.Client.Get(ctx, installed("nodegate-controller-manager"), &d.Deployment)).To(Succeed())

	Expect(cluster.Kubectl("create", "serviceaccount", "scraper").Run()).To(Succeed())
	Expect(cluster.Kubectl("create", "clusterrolebinding", "scraper", "--clusterrole=nodegate-metrics-reader", "--serviceaccount=default:scraper").Run()).To(Succeed())
	token := strings.TrimSpace(string(must(cluster.Kubectl("create", "token", "scraper").Output())))
	// The metrics port has a self-signed certificate.
	d.scraper = &http.Client{Transport: transport.NewBearerAuthRoundTripper(token, &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}})}

	DeferCleanup(func() {
		for len(d.pods) > 0 {
			d.kill(d.pods[0])
		}
	})
	return d
}

func (d *deployment) start() *pod {
	p := startPod(d)
	d.pods = append(d.pods, p)
	return p
}

// fill starts the replicas that are missing, and waits until all are in the Service.
func (d *deployment) fill() {
	GinkgoHelper()
	for len(d.pods) < int(*d.Spec.Replicas) {
		d.start()
	}
	for _, p := range d.pods {
		p.awaitReady()
	}
}

func (d *deployment) kill(p *pod) {
	_ = p.Cmd.Process.Kill() // It fails only for a process that has ended.
	d.remove(p)
}

func (d *deployment) remove(p *pod) {
	<-p.Exited
	p.cleanUp()
	d.pods = slices.DeleteFunc(d.pods, func(other *pod) bool { return other == p })
}

func (d *deployment) leaders() (leaders []*pod, err error) {
	for _, p := range d.pods {
		leads, err := p.metric("nodegate_leader")()
		if err != nil {
			return nil, err
		}
		if leads == 1 {
			leaders = append(leaders, p)
		}
	}
	return leaders, nil
}

// leader waits until exactly one replica leads.
func (d *deployment) leader() (leader *pod) {
	GinkgoHelper()
	Eventually(func() (int, error) {
		leaders, err := d.leaders()
		if len(leaders) > 0 {
			leader = leaders[0]
		}
		return len(leaders), err
	}).Should(Equal(1))
	return leader
}

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		for _, p := range replicas.pods {
			GinkgoWriter.Printf("Log of the replica at %s:\n%s\n", p.webhook, p.log.Contents())
		}
	}
})
