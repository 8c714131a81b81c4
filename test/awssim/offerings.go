package awssim

import "fmt"

// offering is an instance type in a zone. One item holds the fields of both calls that list
// offerings, since the SDK skips those that it does not expect.
type offering struct {
	InstanceType string `xml:"instanceType"`
	LocationType string `xml:"locationType"`
	Location     string `xml:"location"`
	Zone         string `xml:"availabilityZone"`
	SpotPrice    string `xml:"spotPrice"`
	Timestamp    string `xml:"timestamp"`
}

const spotPricePerVCPU = 0.02

func (s *Server) offer(t InstanceType) {
	for _, letter := range zoneLetters {
		o := offering{
			InstanceType: t.Name, LocationType: "availability-zone", Location: Region + letter, Zone: Region + letter,
			SpotPrice: fmt.Sprintf("%.6f", spotPricePerVCPU*float64(t.VCPUs)), Timestamp: "2025-01-01T00:00:00Z",
		}
		s.offerings.put(t.Name+"/"+o.Zone, o, nil, o)
	}
}

func (s *Server) describeOfferings(r Request) (any, *apiError) {
	return describer[offering]{set: "instanceTypeOfferingSet", pageSizes: pageSizes{5, 1000}}.describe(&s.offerings, r, s.paging)
}

func (s *Server) describeSpotPrices(r Request) (any, *apiError) {
	return describer[offering]{set: "spotPriceHistorySet", pageSizes: pageSizes{1, 10_000}}.describe(&s.offerings, r, s.paging)
}
