package terminal_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cli/terminal"
)

func TestLinesPassesOnLongOutputInWholeLines(t *testing.T) {
	expect := NewWithT(t).Expect
	var out strings.Builder
	lines, long := &terminal.Lines{To: &out}, strings.Repeat("x", 2<<20)
	fmt.Fprint(lines, "short\n")
	expect(out.Len()).To(BeZero())
	fmt.Fprint(lines, long)
	expect(out.String()).To(Equal("short\n"))
	expect(lines.Flush()).To(Succeed())
	expect(out.String()).To(Equal("short\n" + long))
}
