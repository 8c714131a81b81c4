package awssim

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// RequestID is the id of every answer. AWS's differ each time, so a client must
// keep them out of status; a test can look for this text there.
const RequestID = "5f1c0a9e-7d42-4b6a-9c3e-0a1b2c3d4e5f"

// protocol is a wire format. Decoding flattens every format to query parameters.
// Write errors are dropped: they mean that the client has gone.
type protocol interface {
	decode(*http.Request) (action string, params url.Values, err error)
	writeResult(w http.ResponseWriter, action string, result any)
	writeError(http.ResponseWriter, *apiError)
}

// awsQuery is the protocol of IAM, STS and Auto Scaling.
type awsQuery struct{}

func (awsQuery) decode(r *http.Request) (string, url.Values, error) {
	if err := r.ParseForm(); err != nil {
		return "", nil, err
	}
	action := r.Form.Get("Action")
	r.Form.Del("Action")
	r.Form.Del("Version")
	return action, r.Form, nil
}

func (awsQuery) writeResult(w http.ResponseWriter, action string, result any) {
	writeHeader(w, "text/xml", http.StatusOK)
	response := element(action + "Response")
	encoder := xml.NewEncoder(w)
	_ = encoder.EncodeToken(response)
	_ = encoder.EncodeElement(result, element(action+"Result"))
	_ = encoder.EncodeToken(response.End())
	_ = encoder.Close()
}

func (awsQuery) writeError(w http.ResponseWriter, e *apiError) {
	blame := "Sender"
	if e.status >= http.StatusInternalServerError {
		blame = "Receiver"
	}
	writeXML(w, e.status, "ErrorResponse", struct {
		Type      string `xml:"Error>Type"`
		Code      string `xml:"Error>Code"`
		Message   string `xml:"Error>Message"`
		RequestID string `xml:"RequestId"`
	}{blame, e.code, e.message, RequestID})
}

// ec2Query is EC2's dialect of awsQuery, with envelopes of its own.
type ec2Query struct{ awsQuery }

func (ec2Query) writeResult(w http.ResponseWriter, action string, result any) {
	writeXML(w, http.StatusOK, action+"Response", result)
}

func (ec2Query) writeError(w http.ResponseWriter, e *apiError) {
	writeXML(w, e.status, "Response", struct {
		Code      string `xml:"Errors>Error>Code"`
		Message   string `xml:"Errors>Error>Message"`
		RequestID string `xml:"RequestID"`
	}{e.code, e.message, RequestID})
}

// awsJSON is AWS JSON 1.1, the protocol of SSM and KMS.
type awsJSON struct{}

func (awsJSON) decode(r *http.Request) (string, url.Values, error) {
	var body map[string]any
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return "", nil, err
	}
	params := url.Values{}
	for name, value := range body {
		list, isList := value.([]any)
		if !isList {
			params.Set(name, fmt.Sprint(value))
		}
		for i, item := range list {
			params.Set(name+"."+strconv.Itoa(i+1), fmt.Sprint(item))
		}
	}
	_, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	return action, params, nil
}

func (awsJSON) writeResult(w http.ResponseWriter, _ string, result any) {
	writeJSON(w, "application/x-amz-json-1.1", http.StatusOK, result)
}

func (awsJSON) writeError(w http.ResponseWriter, e *apiError) {
	writeJSON(w, "application/x-amz-json-1.1", e.status, struct {
		Type    string `json:"__type"`
		Message string `json:"message,omitempty"`
	}{e.code, e.message})
}

// eksREST is REST with JSON bodies, where the path names the action.
type eksREST struct{}

func (eksREST) decode(r *http.Request) (string, url.Values, error) {
	escaped, ok := strings.CutPrefix(r.URL.EscapedPath(), "/clusters/")
	if r.Method != http.MethodGet || !ok || strings.Contains(escaped, "/") {
		return r.Method + " " + r.URL.Path, url.Values{}, nil
	}
	name, err := url.PathUnescape(escaped)
	return "DescribeCluster", url.Values{"Name": {name}}, err
}

func (eksREST) writeResult(w http.ResponseWriter, _ string, result any) {
	writeJSON(w, "application/json", http.StatusOK, result)
}

func (eksREST) writeError(w http.ResponseWriter, e *apiError) {
	w.Header().Set("X-Amzn-Errortype", e.code)
	writeJSON(w, "application/json", e.status, struct {
		Message string `json:"message"`
	}{e.message})
}

func writeHeader(w http.ResponseWriter, contentType string, status int) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Amzn-Requestid", RequestID)
	w.WriteHeader(status)
}

func writeJSON(w http.ResponseWriter, contentType string, status int, body any) {
	writeHeader(w, contentType, status)
	_ = json.NewEncoder(w).Encode(body)
}

func writeXML(w http.ResponseWriter, status int, root string, body any) {
	writeHeader(w, "text/xml", status)
	_ = xml.NewEncoder(w).EncodeElement(body, element(root))
}

func element(name string) xml.StartElement {
	return xml.StartElement{Name: xml.Name{Local: name}}
}
