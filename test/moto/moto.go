// Package moto runs moto_server on loopback. It is an AWS stand-in that others
// wrote, so it does not share the assumptions behind test/awssim.
package moto

import (
	"context"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// Server is a running moto with the images of testdata/amis.json. Stop ends it.
type Server struct {
	*controlplane.Process
	// Env holds the KEY=value entries that point an SDK at moto, and at nothing else.
	Env []string
}

// Start installs moto if need be, and returns once it answers.
func Start(ctx context.Context, log io.Writer) (*Server, error) {
	var complaint strings.Builder
	locate := exec.CommandContext(ctx, controlplane.Path("hack", "moto.sh"))
	locate.Stderr = &complaint
	binary, err := locate.Output()
	if err != nil {
		return nil, fmt.Errorf("finding moto_server: %w: %s", err, &complaint)
	}
	address, err := controlplane.FreeAddress()
	if err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}

	server := &Server{Env: awssim.EnvFor("http://" + address)}
	cmd := exec.Command(strings.TrimSpace(string(binary)), "--host", host, "--port", port)
	cmd.Stdout, cmd.Stderr = log, log
	// Python's SDK takes a blank profile for the name of one.
	cmd.Env = slices.DeleteFunc(controlplane.EnvWithAWS(server.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "AWS_") && strings.HasSuffix(entry, "=")
	})
	// An image registered through moto's API loses its architecture.
	cmd.Env = append(cmd.Env, "MOTO_AMIS_PATH="+controlplane.Path("test", "moto", "testdata", "amis.json"))
	if server.Process, err = controlplane.StartProcess(ctx, cmd, "http://"+address+"/moto-api/"); err != nil {
		return nil, err
	}
	return server, nil
}
