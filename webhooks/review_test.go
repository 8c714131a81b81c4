package webhooks

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/scheme"
)

const ec2NodeClassPath = "/validate-karpenter-k8s-aws-v1-ec2nodeclass"

func handlersOfEmptyCluster() map[string]http.Handler {
	return handlers(fake.NewClientBuilder().WithScheme(scheme.New()).Build(),
		Options{Fleet: &fleet.Fleet{}, KubernetesVersion: func() *version.Version { return version.MajorMinor(1, 34) }})
}

func post(h http.Handler, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	sent := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	sent.Header.Set("Content-Type", "application/json")
	h.ServeHTTP(recorder, sent)
	return recorder
}

func review(group, version, kind, operation, manifest string) string {
	object, err := yaml.YAMLToJSON([]byte(manifest))
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf(`{"request":{"uid":"1","kind":{"group":%q,"version":%q,"kind":%q},"operation":%q,"object":%s}}`,
		group, version, kind, operation, object)
}

func nodeClassReview(operation, manifest string) string {
	return review("karpenter.k8s.aws", "v1", "EC2NodeClass", operation, manifest)
}

var _ = Describe("a request", func() {
	DescribeTable("that cannot be judged gets an error", func(body string, code int, words string) {
		response := post(handlersOfEmptyCluster()[ec2NodeClassPath], body)
		Expect(response).To(HaveHTTPStatus(code))
		Expect(response).To(HaveHTTPBody(And(ContainSubstring(words), Not(ContainSubstring("hunter2")))))
	},
		Entry("empty", "", http.StatusBadRequest, "the JSON is malformed"),
		Entry("cut short", `{"request":{"uid":"hunter2`, http.StatusBadRequest, "the JSON is malformed at byte"),
		Entry("no request", `{}`, http.StatusBadRequest, "no AdmissionReview with a request"),
		Entry("another kind", review("", "v1", "Pod", "CREATE", "{}"), http.StatusBadRequest, "this path serves"),
		Entry("no object", nodeClassReview("CREATE", "null"), http.StatusBadRequest, "it has no object"),
		Entry("no old object", nodeClassReview("UPDATE", "{}"), http.StatusBadRequest, "no oldObject"),
		Entry("a wrong type", nodeClassReview("CREATE", "spec: {userData: [hunter2]}"), http.StatusBadRequest, `/spec/userData" has the wrong type`),
		Entry("nested without end", `{"x":`+strings.Repeat("[", 100_000), http.StatusBadRequest, "the JSON is malformed"),
		Entry("oversized", strings.Repeat(" ", maxRequestBytes+1), http.StatusRequestEntityTooLarge, "up to 7 MiB"),
	)

	It("that makes a rule panic gets an error", func() {
		broken := handler[struct{}]{kind: launchClassKind, answer: func(context.Context, *request[struct{}]) reply {
			panic("a bug")
		}}
		Expect(post(broken, review("nodegate.io", "v1alpha1", "LaunchClass", "CREATE", "{}"))).To(HaveHTTPStatus(http.StatusInternalServerError))
	})

	It("with very many faults is told how many are left out", func() {
		var tags strings.Builder
		for i := range 300 {
			fmt.Fprintf(&tags, `"aws:%d": x, "AWS:%d": x, `, i, i)
		}
		body := nodeClassReview("CREATE", nodeClass{name: "many", spec: "tags: {" + tags.String() + "}"}.String())
		var answer admissionv1.AdmissionReview
		Expect(json.Unmarshal(post(handlersOfEmptyCluster()[ec2NodeClassPath], body).Body.Bytes(), &answer)).To(Succeed())
		Expect(answer.Response.Result.Details.Causes).To(HaveLen(maxCauses + 1))
		Expect(answer.Response.Result.Message).To(ContainSubstring("faults not shown: 101"))
		Expect(answer.Response.Warnings).To(ContainElement(HavePrefix("warnings not shown: ")))
	})
})

func FuzzReview(f *testing.F) {
	f.Add(nodeClassReview("CREATE", nodeClass{name: "a", spec: `userData: "#!/bin/sh", blockDeviceMappings: [{}], kubelet: {maxPods: 1}`}.String()))
	f.Add(review("nodegate.io", "v1alpha1", "LaunchClass", "CREATE", nodeClass{kind: "LaunchClass", name: "a"}.String()))
	f.Add(review("cluster.x-k8s.io", "v1beta2", "Cluster", "CREATE", cluster{name: "a"}.String()))
	f.Add(review("cluster.x-k8s.io", "v1beta2", "ClusterClass", "CREATE", clusterClass("a", "")))
	all := handlersOfEmptyCluster()
	f.Fuzz(func(t *testing.T, body string) {
		for path, h := range all {
			if response := post(h, body); response.Code >= http.StatusInternalServerError {
				t.Errorf("%s answered %d: %s", path, response.Code, response.Body)
			}
		}
	})
}
