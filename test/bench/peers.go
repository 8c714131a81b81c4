package main

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/nodegate/nodegate/test/controlplane"
)

// peers are the paths of programs built elsewhere, and of their inputs. That of an absent program is empty.
type peers struct {
	gatekeeper, gator, karpenter string
	rules, gatekeeperCRDs        string
}

// findPeers reads the environment, and prints what it found.
func findPeers(out io.Writer, getenv func(string) string) (peers, error) {
	p := peers{rules: getenv("GATEKEEPER_RULES"), gatekeeperCRDs: getenv("GATEKEEPER_CRDS")}
	for _, peer := range []struct {
		name, variable string
		path           *string
		files          []string
	}{
		{"Gatekeeper", "GATEKEEPER_BIN", &p.gatekeeper, []string{"GATEKEEPER_RULES", "GATEKEEPER_CRDS"}},
		{"gator", "GATOR_BIN", &p.gator, []string{"GATEKEEPER_RULES"}},
		{"Karpenter", "KARPENTER_BIN", &p.karpenter, nil},
	} {
		if *peer.path = getenv(peer.variable); *peer.path == "" {
			fmt.Fprintf(out, "%s: absent, as %s is not set\n", peer.name, peer.variable)
			continue
		}
		for _, variable := range peer.files {
			if _, err := os.Stat(getenv(variable)); err != nil {
				return peers{}, fmt.Errorf("%s needs a file in %s: %w", peer.name, variable, err)
			}
		}
		build, err := buildinfo.ReadFile(*peer.path)
		if err != nil {
			return peers{}, fmt.Errorf("%s: %w", peer.variable, err)
		}
		fmt.Fprintf(out, "%s: %s, %s", peer.name, build.Main.Version, build.GoVersion)
		for _, module := range build.Deps {
			if slices.Contains([]string{"github.com/open-policy-agent/opa", "sigs.k8s.io/karpenter"}, module.Path) {
				fmt.Fprintf(out, ", %s %s", module.Path, module.Version)
			}
		}
		fmt.Fprintln(out)
	}
	return p, nil
}

// withProcess runs a server for as long as use does, and adds the end of its log to a failure.
func withProcess(ctx context.Context, name string, start func(log io.Writer) (*controlplane.Process, error), use func(pid int) error) error {
	var log bytes.Buffer
	process, err := start(&log)
	if err == nil {
		err = errors.Join(use(process.Process.Pid), stop(process))
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w\n%s's log ends:\n%s", err, name, log.Bytes()[max(0, log.Len()-2000):])
	}
	return err
}

// stop takes death by its own signal for a clean end, since Karpenter does not handle SIGTERM.
func stop(process *controlplane.Process) error {
	err := process.Stop()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGTERM {
		return nil
	}
	return err
}

// withServer gives a program no environment but the cluster and the simulator, since peers read their flags from it too.
func (c *cluster) withServer(ctx context.Context, name string, cmd *exec.Cmd, healthAddress string, use func(pid int) error) error {
	cmd.Env = append(c.aws.Env(), "KUBECONFIG="+c.Kubeconfig)
	return withProcess(ctx, name, func(log io.Writer) (*controlplane.Process, error) {
		cmd.Stdout, cmd.Stderr = log, log
		return controlplane.StartProcess(ctx, cmd, "http://"+healthAddress+"/readyz")
	}, use)
}

// twoAddresses are free loopback ports.
func twoAddresses() (first, second string, err error) {
	for first == second && err == nil {
		if first, err = controlplane.FreeAddress(); err == nil {
			second, err = controlplane.FreeAddress()
		}
	}
	return first, second, err
}
