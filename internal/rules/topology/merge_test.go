package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	limit   = 256 << 10
	minSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	maxSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"

	toConfigMap  = ". Move large values to a ConfigMap."
	wholeNumbers = `. Set both sizes to whole numbers, such as "3".`
	atMinSize    = atDeployment + ".metadata.annotations[" + minSize + "]: "
	atMaxSize    = atDeployment + ".metadata.annotations[" + maxSize + "]: "
)

// sized is one annotation whose key and value come to so many bytes.
func sized(key string, bytes int) string { return annotations(key + ": " + letters(bytes-len(key))) }

func size(key, value string) string { return annotations(key + `: "` + value + `"`) }

func sizes(least, most string) string {
	return annotations(minSize + `: "` + least + `", ` + maxSize + `: "` + most + `"`)
}

var _ = describeRule("topology.annotations-size",
	Entry("accepts the limit on a pool, which gets no more keys", inCluster(pool(sized("a", limit)))),
	Entry("refuses one byte more", inCluster(pool(sized("a", limit+1))),
		"deny "+atPool+".metadata.annotations: The annotations come to 262145 bytes, and the limit is 262144"+toConfigMap),
	Entry("refuses the object's own", inClass(sized("a", limit+1)),
		"deny metadata.annotations: The annotations come to 262145 bytes, and the limit is 262144"+toConfigMap),
	Entry("refuses what leaves no room for a MachineSet's keys", inCluster(deployment(sized("a", limit))),
		"deny "+atDeployment+".metadata.annotations: The annotations come to 262144 bytes and Cluster API adds at least 191, "+
			"which passes the limit of 262144, so it cannot make Machines"+toConfigMap),
	Entry("warns where generated names decide", inCluster(controlPlane(sized("a", limit-300))),
		"warn "+atControlPlane+".annotations: The annotations come to 261844 bytes, so the keys that Cluster API adds may take them over the limit of 262144"+toConfigMap),
	Entry("refuses maps that fit alone but not merged", beside(class(deploymentClass(sized("a", 150_000))), deployment(sized("b", 150_000))),
		"deny* "+atDeployment+".metadata.annotations: Merged with the class's, the annotations come to 300000 bytes, and the limit is 262144, "+
			"so Cluster API cannot write the MachineDeployment"+toConfigMap),
	Entry("counts an overridden key once", beside(class(deploymentClass(sized("a", 150_000))), deployment(sized("a", 150_000)))),
	Entry("does not count a key that is not copied", beside(class(deploymentClass(sized("a", 150_000))), deployment(sized(deferUpgrade, 150_000)))),
	Entry("names on a class the Cluster that it would break",
		usedBy(class(classControlPlane(sized("a", 150_000))), cluster(controlPlane(sized("b", 150_000)))),
		"deny* "+atClassControlPlane+`.annotations: These annotations pass the limit of 256 KiB once merged with those of Cluster "team/shop"`+toConfigMap),
	Entry("leaves the merge open without the class", alone(deployment(sized("a", 10))),
		`unchecked spec.topology: ClusterClass "std" is needed to check the size of the merged annotations.`),
)

var _ = describeRule("topology.autoscaler-size",
	Entry("accepts a range from zero", inCluster(deployment(sizes("0", "5")))),
	Entry("accepts a range split between class and Cluster", beside(class(deploymentClass(size(minSize, "1"))), deployment(size(maxSize, "5")))),
	Entry("accepts half a range in a class", inClass(deploymentClass(size(minSize, "1")))),
	Entry("refuses a word", inCluster(deployment(sizes("one", "5"))),
		"deny "+atMinSize+"The autoscaler min-size is not a 32-bit integer, so Cluster API cannot write the MachineDeployment"+wholeNumbers),
	Entry("refuses 33 bits on a pool", inCluster(pool(sizes("1", "2147483648"))),
		"deny "+atPool+".metadata.annotations["+maxSize+"]: The autoscaler max-size is not a 32-bit integer, so Cluster API cannot write the MachinePool"+wholeNumbers),
	Entry("only warns of a word that Cluster API never parses", inCluster(deployment(size(minSize, "one"))),
		"warn "+atMinSize+"The autoscaler min-size is not a 32-bit integer, so the autoscaler cannot use it"+wholeNumbers),
	Entry("refuses a word that the class completes", beside(class(deploymentClass(size(maxSize, "5"))), deployment(size(minSize, "one"))),
		"deny* "+atMinSize+"The autoscaler min-size is not a 32-bit integer, so Cluster API cannot write the MachineDeployment"+wholeNumbers),
	Entry("refuses to complete the class's word", beside(class(deploymentClass(size(minSize, "one"))), deployment(size(maxSize, "5"))),
		"deny* "+atMaxSize+"The class's autoscaler min-size is not a 32-bit integer, so with max-size set here Cluster API cannot write the MachineDeployment"+wholeNumbers),
	Entry("names on a class the Cluster that it would break", usedBy(class(deploymentClass(size(maxSize, "5"))), cluster(deployment(size(minSize, "one")))),
		"deny* "+atDeploymentClass+".metadata.annotations: An autoscaler size is not an integer once these annotations are merged, "+
			`so Cluster API cannot write the workers of Cluster "team/shop"`+wholeNumbers),
	Entry("warns of a negative size", inCluster(deployment(sizes("-1", "5"))),
		"warn "+atMinSize+"The autoscaler min-size is negative, so the autoscaler cannot use it. Set it to 0 or more."),
	Entry("warns of an empty range", inCluster(deployment(sizes("6", "5"))),
		"warn "+atMinSize+"The autoscaler min-size is above max-size, so no number of replicas fits. Lower min-size or raise max-size."),
	Entry("warns of half a range", inCluster(deployment(size(minSize, "1"))),
		"warn* "+atMinSize+"Neither the worker nor its class sets the autoscaler max-size, so min-size has no effect. Add the annotation "+maxSize+"."),
	Entry("leaves half a range open without the class", alone(deployment(size(minSize, "1"))),
		`unchecked spec.topology: ClusterClass "std" is needed to check the autoscaler size that a worker leaves out.`),
)

var _ = describeRule("topology.autoscaler-replicas",
	Entry("accepts replicas alone", inCluster(deployment("replicas: 3"))),
	Entry("refuses both on a deployment", inCluster(deployment("replicas: 0", sizes("1", "5"))),
		"deny "+atDeployment+".replicas: The worker has autoscaler annotations, so Cluster API refuses replicas. Remove replicas or the annotations."),
	Entry("warns of both on a pool", inCluster(pool("replicas: 3", sizes("1", "5"))),
		"warn "+atPool+".replicas: The worker has autoscaler annotations, so replicas would undo what the autoscaler does. Remove replicas or the annotations."),
	Entry("refuses replicas under an autoscaled class", beside(class(deploymentClass(sizes("1", "5"))), deployment("replicas: 3")),
		"deny* "+atDeployment+".replicas: The worker's class has autoscaler annotations, so Cluster API refuses replicas. Remove replicas or the annotations."),
	Entry("names on a class the Cluster that it would break", usedBy(class(deploymentClass(sizes("1", "5"))), cluster(deployment("replicas: 3"))),
		"deny* "+atDeploymentClass+".metadata.annotations: Cluster API refuses autoscaler sizes for workers that set replicas, "+
			`as in Cluster "team/shop". First remove replicas from those workers.`),
	Entry("leaves it open without the class", alone(deployment("replicas: 3")),
		`unchecked spec.topology: ClusterClass "std" is needed to check replicas against the class's autoscaler sizes.`),
)
