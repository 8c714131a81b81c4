package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// A resolver is a controller that turns EC2NodeClasses into status.
type resolver struct {
	name    string
	absent  bool
	cluster controlplane.Options
	// status is the kind that it writes.
	status schema.GroupVersionKind
	run    func(ctx context.Context, c *cluster, use func(pid int) error) error
}

var reportGVK = v1alpha1.GroupVersion.WithKind("NodeClassReport")

func (b *bench) resolvers(launchCheck bool) []resolver {
	return []resolver{{
		name: "nodegate", cluster: guarded(), status: reportGVK,
		run: func(ctx context.Context, c *cluster, use func(int) error) error {
			return b.withManager(ctx, c, use, "--launch-check="+strconv.FormatBool(launchCheck))
		},
	}, {
		name: "Karpenter", absent: b.peers.karpenter == "", cluster: unguarded(), status: nodeClassGVK,
		run: func(ctx context.Context, c *cluster, use func(int) error) error {
			return b.withKarpenter(ctx, c, launchCheck, use)
		},
	}}
}

// withKarpenter runs it without leader election, as nodegate runs. No flag keeps its two ports to loopback.
func (b *bench) withKarpenter(ctx context.Context, c *cluster, launchCheck bool, use func(pid int) error) error {
	metrics, health, err := twoAddresses()
	if err != nil {
		return err
	}
	_, metricsPort, _ := strings.Cut(metrics, ":")
	_, healthPort, _ := strings.Cut(health, ":")
	c.aws.AllowTemplateWrites()
	cmd := exec.Command(b.peers.karpenter,
		"--cluster-name="+clusterName, "--cluster-endpoint="+c.Config.Host, "--isolated-vpc", "--disable-leader-election",
		"--disable-dry-run="+strconv.FormatBool(!launchCheck), "--metrics-port="+metricsPort, "--health-probe-port="+healthPort)
	return c.withServer(ctx, "Karpenter", cmd, health, use)
}

// seedInstanceTypes brings the region to about the size of a real one. Karpenter loads them all.
func (c *cluster) seedInstanceTypes() {
	for family := range 100 {
		for size := range 10 {
			cpus := 4 * (size + 2)
			c.aws.PutInstanceType(awssim.InstanceType{
				Name: fmt.Sprintf("m%d.%dxlarge", 10+family, size+2), VCPUs: cpus, MemoryMiB: 4096 * cpus,
			})
		}
	}
}

// checkAnswered fails if the simulator did not understand a call, since the retries would count against the caller.
func (c *cluster) checkAnswered() error {
	for _, r := range c.aws.Requests() {
		if slices.Contains([]string{"InvalidAction", "UnsupportedOperation", "InvalidParameterValue", "MissingParameter"}, r.ErrorCode) {
			return fmt.Errorf("the simulator answered %s with %s: %v", r.Action, r.ErrorCode, r.Params)
		}
	}
	return nil
}
