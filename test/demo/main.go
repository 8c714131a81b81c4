// Command demo shows nodegate at work on a local API server and a simulated
// AWS account, then leaves them running for the user to try. Run `make demo`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var binary = controlplane.Path("bin", "nodegate")

func main() {
	ctx, stop := controlplane.Interruptible()
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	folder, err := claimFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.release()) }()
	ctx = folder.whileWanted(ctx)

	fmt.Println("Starting etcd, kube-apiserver, an AWS simulator and nodegate on loopback...")
	aws, err := awssim.Start(awssim.Options{})
	if err != nil {
		return err
	}
	defer aws.Close()
	cp, err := controlplane.Start(controlplane.Options{
		CRDs:     []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI, controlplane.Providers},
		Webhooks: true,
	})
	if err != nil {
		return unlessInterrupted(ctx, err)
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()

	return unlessInterrupted(ctx, perform(ctx, &stage{cp: cp, aws: aws}, folder))
}

// An interrupt also hits the commands in flight, and their failure is no news.
func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		fmt.Println("\nStopping.")
		return nil //nolint:nilerr // An interrupt is how the demo is meant to end.
	}
	return err
}

func perform(ctx context.Context, s *stage, folder *folder) (err error) {
	version, err := s.cp.KubernetesVersion()
	if err != nil {
		return err
	}
	if err := seedAccount(s.aws, version); err != nil {
		return err
	}
	log, err := os.Create(folder.path(logFile))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	manager, err := s.cp.StartManager(ctx, controlplane.ManagerOptions{
		Binary: binary,
		Args:   []string{"--cluster-name=" + clusterName, "--launch-check", "--audit-grace=2s", "--auto-scaling-interval=2s"},
		AWSEnv: s.aws.Env(),
		Log:    log,
	})
	if err != nil {
		return fmt.Errorf("%w; see %s", err, log.Name())
	}
	defer func() { err = errors.Join(err, manager.Stop()) }()

	if err := s.play(ctx, slices.Concat(scenes, topologyScenes, nodeGroupScenes, policyScenes)); err != nil {
		return fmt.Errorf("%w\nnodegate's log is %s", err, log.Name())
	}
	if err := handOver(s, folder); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case <-manager.Exited:
		return fmt.Errorf("nodegate exited; see %s", log.Name())
	}
}

// handOver writes the ready file last, since scripts wait for it.
func handOver(s *stage, folder *folder) error {
	var env strings.Builder
	for _, entry := range append(s.aws.Env(), "KUBECONFIG="+folder.path(kubeconfigFile)) {
		fmt.Fprintln(&env, "export", shellWord(entry))
	}
	tools := filepath.Dir(binary) + string(filepath.ListSeparator) + filepath.Dir(s.cp.Kubectl().Path)
	fmt.Fprintf(&env, "export PATH=%s:\"$PATH\"\n", shellWord(tools))

	if err := errors.Join(folder.write(kubeconfigFile, string(s.cp.Env.KubeConfig)), folder.write(envFile, env.String())); err != nil {
		return err
	}
	fmt.Printf("\n== Your turn\n\n%s\n", accountGuide)
	fmt.Print(`In another terminal, this puts kubectl and nodegate on the PATH and aims them here:

  . .demo/env
  kubectl get nodegate

Press Ctrl-C to stop everything.
`)
	return folder.write(readyFile, "")
}
