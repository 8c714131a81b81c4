package terminal_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cli/terminal"
)

// Ginkgo cannot run inside synctest, whose clock is fake.
func TestProgressSpeaksOnlyOfLongWork(t *testing.T) {
	for length, want := range map[time.Duration]string{
		time.Second:      "",
		20 * time.Second: "nodegate: asking AWS: 1 of 3\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			progress := terminal.StartProgress(&log, "reading")
			progress.Stage("asking AWS", 3)
			progress.Step()
			time.Sleep(length)
			progress.Stop()
			NewWithT(t).Expect(log.String()).To(Equal(want))
		})
	}
}
