package userdata

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strconv"
	"strings"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const noTemplate = ", so Karpenter cannot make a launch template"

// isMIME is Karpenter's own test.
func isMIME(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "MIME-Version:") || strings.HasPrefix(text, "Content-Type:")
}

// readArchive takes each part through the buffer.
func (r *reader) readArchive(text string, buffer *bytes.Buffer) {
	archive := r.openArchive(text)
	if archive == nil {
		return
	}
	kept := 0
	for number := 1; ; number++ {
		r.where = "part " + strconv.Itoa(number)
		part, err := archive.NextPart()
		if errors.Is(err, io.EOF) {
			if r.kept, r.where = kept, ""; number == 1 {
				r.report(Ignored, "No part starts with the declared MIME boundary, so Karpenter drops all of the content",
					"Start each part with a line of two dashes and the boundary")
			}
			return
		}
		if err != nil {
			r.report(BadMIME, "A MIME part's headers cannot be read"+noTemplate,
				"Put each boundary on a line of its own, and an empty line between a part's headers and its content")
			return
		}
		buffer.Reset()
		if _, err := buffer.ReadFrom(part); err != nil {
			r.reportUnreadableBody(err)
			return
		}
		contentType, body := part.Header.Get("Content-Type"), buffer.Bytes()
		kept += len("--//\nContent-Type: \n\n") + len(contentType) + keptBytes(body)
		r.readPart(contentType, body)
	}
}

func (r *reader) openArchive(text string) *multipart.Reader {
	if strings.TrimLeft(text, " \t\r\n") != text {
		r.report(BadMIME, "An empty line or a space comes before the MIME headers"+noTemplate, "Remove it")
		return nil
	}
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		r.report(BadMIME, "The MIME headers cannot be read"+noTemplate, "Put an empty line between them and the first boundary")
		return nil
	}
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil || !strings.HasPrefix(mediaType, "multipart/") || parameters["boundary"] == "" {
		r.report(BadMIME, "The MIME headers declare no multipart type with a boundary"+noTemplate,
			`Give the header Content-Type: multipart/mixed; boundary="BOUNDARY" on a line of its own, with the quotes`)
		return nil
	}
	return multipart.NewReader(message.Body, parameters["boundary"])
}

func (r *reader) reportUnreadableBody(err error) {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		r.report(BadMIME, "No boundary follows the last MIME part"+noTemplate, "End with a line of two dashes, the boundary and two more dashes")
		return
	}
	r.report(BadMIME, "A MIME part is not in the encoding that it declares"+noTemplate, "Remove its Content-Transfer-Encoding header")
}

func (r *reader) readPart(contentType string, body []byte) {
	mediaType, _, err := mime.ParseMediaType(contentType)
	onAL2 := r.family == v1alpha1.AMIFamilyAL2
	switch {
	case err != nil && contentType != "" && !onAL2:
		r.report(BadNodeConfig, "A MIME part's Content-Type is malformed"+nodeadmStops,
			`Write it like text/x-shellscript; charset="us-ascii", and leave the next line empty and not indented`)
	case mediaType != nodeConfigType:
		r.readScript(body, "A NodeConfig is in a MIME part of another type, so it has no effect", "Give the part Content-Type: "+nodeConfigType)
	case onAL2:
		r.reportNodeConfigOnAL2()
	default:
		r.readNodeConfigPart(body)
	}
}
