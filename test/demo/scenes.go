package main

import (
	"context"

	"github.com/nodegate/nodegate/test/awssim"
)

const (
	samples   = "config/samples/"
	manifests = "test/demo/manifests/"
)

var scenes = []scene{
	{
		title: "An illegal tag",
		story: "Karpenter's schema admits this tag. EC2 would then refuse every launch.",
		steps: []step{
			apply(manifests+"illegal-tag.yaml").refused("spec.tags[aws:team]", "(nodegate tags.reserved-prefix)"),
		},
	},
	{
		title: "A bad AMI term",
		story: "The alias is well formed, but names a family that has no images for this cluster's version.",
		steps: []step{
			apply(manifests+"bad-ami-term.yaml").refused("spec.amiSelectorTerms[0].alias", "(nodegate ami.family-unsupported)"),
		},
	},
	{
		title: "Invalid topology metadata",
		story: "This Cluster has two faults, one of which Cluster API admits. One answer lists both.",
		steps: []step{
			apply(manifests+"bad-topology.yaml").refused("(nodegate topology.reserved-annotation)", "(nodegate topology.label-value)"),
		},
	},
	{
		title: "A good LaunchClass",
		story: "It gets Karpenter's defaults, and its selectors are resolved in AWS. No Karpenter is running.",
		steps: []step{
			apply(samples + "nodegate_v1alpha1_launchclass.yaml").showing("workers created"),
			kubectl("get", "launchclass/workers", "-o", "jsonpath={.spec.metadataOptions}").showing(`"httpTokens":"required"`),
			waitFor("condition=Ready", "launchclass/workers"),
			kubectl("get", "launchclasses").showing("workers True 5"),
		},
	},
	{
		title: "An EC2NodeClass gets a report",
		story: "nodegate never writes to Karpenter's objects. What it finds goes in a NodeClassReport of the same name.",
		steps: []step{
			apply(samples + "karpenter_v1_ec2nodeclass.yaml").showing("general created"),
			waitFor("create", "nodeclassreport/general"),
			waitFor("condition=Ready", "nodeclassreport/general"),
			kubectl("get", "nodeclassreport/general", "-o", `jsonpath={range .status.amis[*]}{.id} {.name}{"\n"}{end}`).
				showing("amazon-eks-node-al2023-x86_64-standard", "amazon-eks-node-al2023-arm64-standard"),
		},
	},
	{
		title: "A deprecated AMI",
		story: "Nodes still launch, so the class is Ready. A condition of its own says that the image is past its date.",
		steps: []step{
			apply(manifests + "deprecated-ami.yaml").showing("legacy created"),
			waitFor("create", "nodeclassreport/legacy"),
			waitFor("condition=AMIsDeprecated", "nodeclassreport/legacy"),
			conditionMessage("AMIsDeprecated", "nodeclassreport/legacy").showing("Deprecated", "platform-node-v1"),
			waitFor("condition=Ready", "nodeclassreport/legacy"),
			kubectl("get", "nodeclassreports").showing("general True 5", "legacy True 1"),
		},
	},
	{
		title: "What a change will replace",
		story: "Say Karpenter has launched 12 nodes from the class. Editing one tag would replace them all, and a dry run says so. For a new AMI, plan asks AWS.",
		steps: []step{
			launchNodes("general", "web", 9),
			launchNodes("general", "batch", 3),
			kubectl("apply", "--dry-run=server", "-f", manifests+"retagged.yaml").
				showing("Warning: this change replaces 12 nodes in 2 NodePools, because spec.tags changed").eventually(),
			nodegate("plan", "-f", manifests+"retagged.yaml").showing("general rollout 12", "spec.tags"),
			nodegate("plan", "-f", manifests+"upgraded.yaml").showing("general rollout 12", "spec.amiSelectorTerms"),
		},
	},
	rolloutScene,
	{
		title: "A failed launch check",
		story: "Everything that this class selects exists, but IAM forbids launching with its instance profile. A dry run at EC2 finds out before a node is needed.",
		steps: []step{
			forbidProfile("restricted-nodes"),
			apply(manifests + "launch-denied.yaml").showing("restricted created"),
			waitFor("create", "nodeclassreport/restricted"),
			waitFor("condition=Ready=False", "nodeclassreport/restricted"),
			conditionMessage("ValidationSucceeded", "nodeclassreport/restricted").showing("RunInstances"),
			kubectl("get", "nodeclassreports").showing("general True", "restricted False", "RunInstancesAuthCheckFailed"),
		},
	},
}

func forbidProfile(name string) backstage {
	return func(_ context.Context, s *stage) error {
		s.aws.PutInstanceProfile(awssim.InstanceProfile{Name: name, Role: "KarpenterNodeRole-" + clusterName})
		s.aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "RunInstances", Mentioning: name})
		return nil
	}
}

func apply(path string) command { return kubectl("apply", "-f", path) }

func waitFor(state, object string) command {
	return kubectl("wait", "--for="+state, object, "--timeout=2m")
}

func conditionMessage(condition, object string) command {
	return kubectl("get", object, "-o", `jsonpath={.status.conditions[?(@.type=="`+condition+`")].message}`)
}
