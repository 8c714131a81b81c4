package condition_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/internal/condition"
)

func TestConditions(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Conditions")
}

var _ = Describe("Editor", func() {
	var stored []metav1.Condition
	start := time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
	BeforeEach(func() { stored = nil })

	It("moves the transition time only with the status", func() {
		condition.Edit(&stored, 1, start).Set("A", metav1.ConditionFalse, "First", "")
		condition.Edit(&stored, 2, start.Add(time.Hour)).Set("A", metav1.ConditionFalse, "Second", "")
		Expect(stored).To(ConsistOf(And(HaveField("Reason", "Second"), HaveField("ObservedGeneration", int64(2)),
			HaveField("LastTransitionTime.Time", BeTemporally("==", start)))))
	})

	It("counts a dependency that was never set as Unknown", func() {
		editor := condition.Edit(&stored, 1, start)
		editor.Set("A", metav1.ConditionTrue, "", "")
		editor.SetReady("A", "B")
		Expect(editor.Get("Ready")).To(And(HaveField("Status", metav1.ConditionUnknown), HaveField("Message", "B=Unknown")))
	})

	It("clips a long message between characters", func() {
		condition.Edit(&stored, 1, start).Set("A", metav1.ConditionTrue, "", strings.Repeat("é", 5000))
		Expect(stored[0].Message).To(And(HaveLen(4095), HaveSuffix("é…"), Satisfy(utf8.ValidString)))
	})
})
