package awssim

import "cmp"

// InstanceType is an EC2 instance type.
type InstanceType struct {
	Name string
	// Architecture defaults to "x86_64".
	Architecture     string
	VCPUs, MemoryMiB int
	// GPUs are NVIDIA T4s.
	GPUs, NeuronDevices int
}

// PutInstanceType adds instance types, or replaces those of the same name.
func (s *Server) PutInstanceType(instanceTypes ...InstanceType) {
	s.update(func() {
		for _, t := range instanceTypes {
			t.Architecture = cmp.Or(t.Architecture, "x86_64")
			s.instanceTypes.put(t.Name, t, nil, t.xml())
			s.offer(t)
		}
	})
}

// SeedInstanceTypes adds plain and accelerated types of both architectures.
func (s *Server) SeedInstanceTypes() {
	s.PutInstanceType(
		InstanceType{Name: "m5.large", VCPUs: 2, MemoryMiB: 8192},
		InstanceType{Name: "c5.large", VCPUs: 2, MemoryMiB: 4096},
		InstanceType{Name: "g4dn.8xlarge", VCPUs: 32, MemoryMiB: 131072, GPUs: 1},
		InstanceType{Name: "inf2.xlarge", VCPUs: 4, MemoryMiB: 16384, NeuronDevices: 1},
		InstanceType{Name: "m6g.large", Architecture: "arm64", VCPUs: 2, MemoryMiB: 8192},
		InstanceType{Name: "c6g.large", Architecture: "arm64", VCPUs: 2, MemoryMiB: 4096},
		InstanceType{Name: "g5g.xlarge", Architecture: "arm64", VCPUs: 4, MemoryMiB: 8192, GPUs: 1},
	)
}

var instanceTypeDescriber = describer[InstanceType]{
	set: "instanceTypeSet", pageSizes: pageSizes{5, 100},
	idList: "InstanceType", notFound: "InvalidInstanceType", malformed: "InvalidInstanceType",
	attributes: attributes[InstanceType]{
		"instance-type":                         func(t *InstanceType) string { return t.Name },
		"processor-info.supported-architecture": func(t *InstanceType) string { return t.Architecture },
		"supported-virtualization-type":         func(*InstanceType) string { return "hvm" },
	},
}

func (s *Server) describeInstanceTypes(r Request) (any, *apiError) {
	return instanceTypeDescriber.describe(&s.instanceTypes, r, s.paging)
}

type instanceTypeXML struct {
	Name         string `xml:"instanceType"`
	Hypervisor   string `xml:"hypervisor"`
	Architecture string `xml:"processorInfo>supportedArchitectures>item"`
	Manufacturer string `xml:"processorInfo>manufacturer"`
	VCPUs        int    `xml:"vCpuInfo>defaultVCpus"`
	MemoryMiB    int    `xml:"memoryInfo>sizeInMiB"`
	// As pointers, these leave their parent elements out too when nil, as EC2 does.
	GPUs         *[]deviceXML `xml:"gpuInfo>gpus>item"`
	Neuron       *[]deviceXML `xml:"neuronInfo>neuronDevices>item"`
	UsageClasses []string     `xml:"supportedUsageClasses>item"`
	Network      networkXML   `xml:"networkInfo"`
}

type networkXML struct {
	DefaultCard int `xml:"defaultNetworkCardIndex"`
	Card        int `xml:"networkCards>item>networkCardIndex"`
	Interfaces  int `xml:"networkCards>item>maximumNetworkInterfaces"`
	Addresses   int `xml:"ipv4AddressesPerInterface"`
}

type deviceXML struct {
	Name         string `xml:"name"`
	Manufacturer string `xml:"manufacturer,omitempty"`
	Count        int    `xml:"count"`
	MemoryMiB    int    `xml:"memoryInfo>sizeInMiB"`
	Cores        *int   `xml:"coreInfo>count"`
}

func (t InstanceType) xml() instanceTypeXML {
	item := instanceTypeXML{
		Name: t.Name, Hypervisor: "nitro", Architecture: t.Architecture, Manufacturer: "Intel", VCPUs: t.VCPUs, MemoryMiB: t.MemoryMiB,
		UsageClasses: []string{"on-demand", "spot"}, Network: networkXML{Interfaces: 3, Addresses: 10},
	}
	if t.Architecture == "arm64" {
		item.Manufacturer = "AWS"
	}
	if t.GPUs > 0 {
		item.GPUs = &[]deviceXML{{Name: "T4", Manufacturer: "NVIDIA", Count: t.GPUs, MemoryMiB: 16384}}
	}
	if t.NeuronDevices > 0 {
		item.Neuron = &[]deviceXML{{Name: "Inferentia2", Count: t.NeuronDevices, MemoryMiB: 32768, Cores: new(2)}}
	}
	return item
}
