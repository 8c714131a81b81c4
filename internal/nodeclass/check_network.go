package nodeclass

import (
	"cmp"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
)

// gradeSubnets fails when no subnet is left to launch in, and warns when only some are lost.
func gradeSubnets(subnets []cloud.Subnet, reason, fix string, problem func(cloud.Subnet) string) judgement {
	var problems []string
	for _, subnet := range subnets {
		if found := problem(subnet); found != "" {
			problems = append(problems, subnet.ID+" "+found)
		}
	}
	return grade(problems, len(problems) == len(subnets), reason, fix)
}

func checkClusterVPC(found *evidence) judgement {
	j := againstCluster(found, func(cluster *cloud.Cluster) judgement {
		if j, lacks := lacking(found.Subnets.Outcome); lacks {
			return j
		}
		if cluster.VPCID == "" {
			return notChecked("EKS names no VPC for the cluster")
		}
		return gradeSubnets(found.Subnets.Items, v1alpha1.ReasonOutsideClusterVPC, "Select subnets of the cluster's VPC, "+cluster.VPCID,
			func(subnet cloud.Subnet) string {
				if subnet.VPCID == cluster.VPCID {
					return ""
				}
				return "is in " + subnet.VPCID
			})
	})
	return j.about(found.Subnets.Question)
}

func checkSubnetAddresses(found *evidence) judgement {
	j, lacks := lacking(found.Subnets.Outcome)
	if !lacks {
		j = gradeSubnets(found.Subnets.Items, v1alpha1.ReasonSubnetsExhausted, "Free some addresses or select more subnets",
			func(subnet cloud.Subnet) string {
				if subnet.IPv6Only || subnet.FreeAddresses > 0 {
					return ""
				}
				return "has no free IP addresses"
			})
	}
	return j.about(found.Subnets.Question)
}

func checkClusterCIDR(found *evidence) judgement {
	if !needsCIDR(found.request.Spec) {
		return judgement{}
	}
	return againstCluster(found, func(cluster *cloud.Cluster) judgement {
		if serviceCIDR(cluster) == "" {
			return judgement{result: v1alpha1.CheckFailed, reason: v1alpha1.ReasonClusterCIDRResolutionFailed, message: "Failed to detect the cluster CIDR"}
		}
		return judgement{result: v1alpha1.CheckPassed}
	})
}

// needsCIDR holds for the one family whose user data must state the cluster's service CIDR.
func needsCIDR(spec *v1alpha1.NodeClassSpec) bool {
	return ami.FamilyOf(spec) == v1alpha1.AMIFamilyAL2023
}

func serviceCIDR(cluster *cloud.Cluster) string {
	return cmp.Or(cluster.ServiceIPv4CIDR, cluster.ServiceIPv6CIDR)
}

func againstCluster(found *evidence, judge func(*cloud.Cluster) judgement) (j judgement) {
	switch answer := found.cluster; {
	case found.noCluster != "":
		j = notChecked(found.noCluster)
	case answer.Err != nil:
		j = unanswered(answer.Err)
	case answer.Value == nil:
		j = notChecked("EKS has no cluster of the given name")
	default:
		j = judge(answer.Value)
	}
	j.expires = found.cluster.Expires
	return j
}
