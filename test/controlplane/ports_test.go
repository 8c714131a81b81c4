package controlplane

import (
	"net"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"
)

func TestFreeAddressIsGivenOnceAndCanBeBound(t *testing.T) {
	g := NewWithT(t)
	first, err := FreeAddress()
	g.Expect(err).NotTo(HaveOccurred())
	runtime.GC()
	g.Expect(FreeAddress()).NotTo(Equal(first))

	listener, err := net.Listen("tcp", first)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(listener.Close()).To(Succeed())
}
