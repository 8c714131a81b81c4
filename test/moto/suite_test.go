//go:build moto

package moto_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/controlplane"
	"github.com/nodegate/nodegate/test/moto"
)

const clusterName = "prod"

var (
	ctx       = context.Background()
	cluster   *controlplane.ControlPlane
	awsConfig aws.Config
	seeded    account
)

func TestMoto(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "The manager against moto")
}

var _ = BeforeSuite(func() {
	server := must(moto.Start(ctx, GinkgoWriter))
	DeferCleanup(server.Stop)
	for _, entry := range server.Env {
		name, value, _ := strings.Cut(entry, "=")
		GinkgoT().Setenv(name, value)
	}
	awsConfig = must(config.LoadDefaultConfig(ctx))
	seeded = seedAccount()

	cluster = must(controlplane.Start(controlplane.Options{}))
	DeferCleanup(cluster.Stop)
	manager := must(cluster.StartManager(ctx, controlplane.ManagerOptions{
		Binary: must(cluster.Build()), AWSEnv: server.Env, Log: GinkgoWriter,
		Args: []string{"--cluster-name=" + clusterName, "--auto-scaling-interval=2s", "--launch-check", "--launch-role-arn=" + seeded.launchRoleARN},
	}))
	DeferCleanup(manager.Stop)
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
