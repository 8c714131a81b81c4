package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// ManagerOptions say how to run `nodegate manager` as a process.
type ManagerOptions struct {
	Binary string
	// Args come after those that aim the manager at this control plane, and so override them.
	Args []string
	// AWSEnv replaces every AWS_ variable of the caller's, so that no real account is reached.
	AWSEnv []string
	Log    io.Writer
}

// Process is a running manager.
type Process struct {
	*exec.Cmd
	// Exited is closed when the process has ended.
	Exited <-chan struct{}

	err error
}

// Build compiles nodegate into the control plane's temporary folder.
func (cp *ControlPlane) Build() (string, error) {
	binary := cp.scratch + "/nodegate"
	_, err := output(exec.Command("go", "-C", Path(), "build", "-ldflags=-s -w", "-o", binary, "."))
	return binary, err
}

// StartManager runs the binary with the shipped ServiceAccount's rights, and returns once it is ready.
func (cp *ControlPlane) StartManager(ctx context.Context, opts ManagerOptions) (*Process, error) {
	kubeconfig, err := cp.ManagerKubeconfig(ctx)
	if err != nil {
		return nil, err
	}
	health, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	webhooks := cp.Env.WebhookInstallOptions
	cmd := exec.Command(opts.Binary, append([]string{
		"manager", "--kubeconfig=" + kubeconfig, "--health-probe-bind-address=" + health, "--webhook-host=" + loopback,
		"--webhook-port=" + strconv.Itoa(webhooks.LocalServingPort), "--webhook-cert-path=" + webhooks.LocalServingCertDir,
	}, opts.Args...)...)
	cmd.Stdout, cmd.Stderr = opts.Log, opts.Log
	cmd.Env = append(EnvWithAWS(opts.AWSEnv), "ENABLE_WEBHOOKS="+strconv.FormatBool(len(webhooks.ValidatingWebhooks) > 0))
	return StartProcess(ctx, cmd, "http://"+health+"/readyz")
}

// EnvWithAWS is this process's environment, with its AWS_ variables replaced.
func EnvWithAWS(aws []string) []string {
	env := []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull}
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "AWS_") {
			env = append(env, entry)
		}
	}
	return append(env, aws...)
}

// StartProcess starts a server and waits until the URL answers 200.
func StartProcess(ctx context.Context, cmd *exec.Cmd, readyURL string) (*Process, error) {
	// In a group of its own, a terminal's interrupt reaches only the caller, which stops things in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	process := &Process{Cmd: cmd, Exited: exited}
	go func() {
		process.err = cmd.Wait()
		close(exited)
	}()
	probe := &http.Client{Timeout: time.Second}
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		select {
		case <-exited:
			return false, errors.New("it exited")
		default:
		}
		response, err := probe.Get(readyURL)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK, nil
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("waiting for %s: %w", cmd.Path, err), process.Stop())
	}
	return process, nil
}

// Stop asks the process to end, and returns how it did.
func (p *Process) Stop() error {
	if err := p.Process.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-p.Exited:
		return p.err
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("%s ignored SIGTERM", p.Path), p.Process.Kill())
	}
}
