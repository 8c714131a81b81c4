package main

var policyScenes = []scene{
	{
		title: "Your own rules",
		story: "A NodePolicy starts in audit mode, where it only counts. Once it denies, a change that replaces over 10 nodes needs an acknowledgement.",
		steps: []step{
			apply(samples + "nodegate_v1alpha1_nodepolicy.yaml").showing("baseline created"),
			kubectl("get", "nodeclassreport/legacy", "-o", `jsonpath={range .status.findings[*]}{.severity} {.message}{"\n"}{end}`).
				showing(`audit NodePolicy "baseline": The tag "team" is required`).eventually(),
			kubectl("get", "nodepolicies").showing("baseline True audit 3 3").eventually(),
			kubectl("patch", "nodepolicy/baseline", "--type=merge", "-p", `{"spec":{"mode":"deny"}}`).showing("patched"),
			kubectl("apply", "--dry-run=server", "-f", manifests+"retagged.yaml").
				refused("may replace 12 nodes, and the limit is 10", "nodegate.io/acknowledge-replacement").eventually(),
			kubectl("patch", "nodepolicy/baseline", "--type=merge", "-p", `{"spec":{"mode":"audit"}}`).showing("patched"),
		},
	},
}
