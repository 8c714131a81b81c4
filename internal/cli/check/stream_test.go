package check_test

import (
	"fmt"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

var _ = DescribeTable("long input is not kept: results are written before it ends",
	func(format string) {
		input, feed := io.Pipe()
		written, done := make(chan struct{}, 1), make(chan error, 1)
		out := writerFunc(func(text []byte) (int, error) {
			if strings.Contains(string(text), "tags.reserved-prefix") && len(written) == 0 {
				written <- struct{}{}
			}
			return len(text), nil
		})
		go func() {
			done <- check.Formats[format](out, check.Files(manifest.Input{Paths: []string{"-"}, Stdin: input}, check.Options{}), check.Presentation{})
		}()
		Expect(io.WriteString(feed, strings.Repeat(goodClass+"  tags: {'aws:x': a}\n---\n", 200))).Error().NotTo(HaveOccurred())
		Eventually(written, "1m").Should(Receive())
		Expect(feed.Close()).To(Succeed())
		Expect(<-done).To(Succeed())
	},
	Entry(nil, "text"), Entry(nil, "json"), Entry(nil, "sarif"),
)

var _ = It("keeps the input's order around a result that waits for the end", func() {
	var text strings.Builder
	var want, got []string
	for i := range 600 {
		if i == 300 {
			text.WriteString(cluster("web") + "\n---\n")
			want = append(want, "Cluster")
		}
		text.WriteString(edited("default", fmt.Sprint("class-", i)) + "---\n")
		want = append(want, fmt.Sprint("class-", i))
	}
	for _, result := range run(text.String()).Results {
		if result.Kind == "Cluster" {
			result.Name = result.Kind
		}
		got = append(got, result.Name)
	}
	Expect(got).To(Equal(want))
})
