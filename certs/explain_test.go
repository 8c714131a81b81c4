package certs_test

import (
	"context"
	"fmt"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/certs"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	ready    = `conditions: [{type: Ready, status: "True"}]`
	notReady = `conditions: [{type: Ready, status: "False", message: "not\nyet"}]`
	approved = `{type: Approved, status: "True"}`
)

func object(kind, name, spec, status string) string {
	return fmt.Sprintf("apiVersion: cert-manager.io/v1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\nstatus: {%s}\n", kind, name, spec, status)
}

func certificate(status string) string {
	return object("Certificate", "leaf", "secretName: leaf, issuerRef: {name: ca}", status)
}

func issuer(status string) string { return object("Issuer", "ca", "ca: {secretName: root}", status) }

func request(revision, conditions string) string {
	name := fmt.Sprintf("leaf-%s, annotations: {cert-manager.io/certificate-revision: %[1]q}", revision)
	return object("CertificateRequest", name, "request: AA==, issuerRef: {name: ca}", "conditions: ["+conditions+"]")
}

var _ = Describe("Explain", Ordered, ContinueOnFailure, func() {
	var cluster *controlplane.ControlPlane
	BeforeAll(func() {
		log.SetLogger(GinkgoLogr)
		cluster = must(controlplane.Start(controlplane.Options{}))
		DeferCleanup(cluster.Stop)
	})
	// explain stores the objects, the first of which owns the rest, and explains the Certificate "leaf".
	explain := func(ctx context.Context, documents ...string) string {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
		Expect(cluster.Client.Create(ctx, namespace)).To(Succeed())
		objects := must(controlplane.Objects(strings.Join(documents, "---\n")))
		for _, o := range objects {
			o.SetNamespace(namespace.Name)
			if owner := objects[0]; o != owner {
				o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
			}
			status, _, _ := unstructured.NestedMap(o.Object, "status")
			Expect(cluster.Client.Create(ctx, o)).To(Succeed())
			o.Object["status"] = status
			Expect(cluster.Client.Status().Update(ctx, o)).To(Succeed())
		}
		problem := must(certs.Explain(ctx, cluster.Client, client.ObjectKey{Namespace: namespace.Name, Name: "leaf"}))
		if problem == nil {
			return ""
		}
		return strings.ReplaceAll(problem.Cause, namespace.Name+"/", "")
	}

	install := sync.OnceValue(func() error { return cluster.Install(controlplane.CertManager) })

	It("says that cert-manager is missing, until it is installed", func(ctx context.Context) {
		Expect(explain(ctx)).To(Equal("cert-manager is not installed"))
		Expect(install()).To(Succeed())
		Expect(explain(ctx)).To(Equal(`Certificate "leaf" does not exist`))
	})

	DescribeTable("finds the first cause",
		func(ctx context.Context, want string, documents ...string) {
			Expect(install()).To(Succeed())
			Expect(explain(ctx, documents...)).To(Equal(want))
		},
		Entry("of nothing, when all is well", "", certificate(ready+`, renewalTime: "2999-01-01T00:00:00Z"`)),
		Entry("with no controller", `Certificate "leaf" has no status`, certificate("")),
		Entry("with no Issuer", `Certificate "leaf" is not ready: Issuer "ca" does not exist`, certificate(notReady)),
		Entry("in the Issuer", `Certificate "leaf" is not ready: Issuer "ca" is not ready: "not\nyet"`, certificate(notReady), issuer(notReady)),
		Entry("in the Certificate", `Certificate "leaf" is not ready: "not\nyet"`, certificate(notReady), issuer(ready)),
		Entry("for a CA that issues itself", strings.Repeat(`Certificate "leaf" is not ready: `, 5)+`Issuer "ca" is not ready: "not\nyet"`,
			certificate(notReady), object("Issuer", "ca", "ca: {secretName: leaf}", notReady)),
		Entry("in the latest request", `Certificate "leaf" is not ready: CertificateRequest "leaf-10" is not approved`,
			certificate(notReady), issuer(ready), request("9", approved), request("10", "")),
		Entry("in a denial", `Certificate "leaf" is not ready: CertificateRequest "leaf-1" was denied: "no policy"`,
			certificate(notReady), issuer(ready), request("1", `{type: Denied, status: "True", message: no policy}`)),
		Entry("for a failed renewal", `Certificate "leaf" could not be renewed: CertificateRequest "leaf-2" is not signed: "sealed"`,
			certificate(`conditions: [{type: Ready, status: "True"}, {type: Issuing, status: "False"}]`), issuer(ready),
			request("2", approved+`, {type: Ready, status: "False", message: sealed}`)),
		Entry("for a renewal that never began", `Certificate "leaf" was due for renewal at 2020-01-01T00:00:00Z`,
			certificate(ready+`, renewalTime: "2020-01-01T00:00:00Z"`), issuer(ready)),
	)
})
