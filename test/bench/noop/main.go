// Command noop is a TLS webhook that allows everything: the floor for any webhook's cost.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

func main() {
	address := flag.String("address", "127.0.0.1:9443", "address of the webhook")
	health := flag.String("health-address", "127.0.0.1:8081", "address of the readiness probe")
	certs := flag.String("cert-path", ".", "folder of tls.crt and tls.key")
	flag.Parse()

	webhook := &http.Server{Addr: *address, Handler: http.HandlerFunc(allow), ReadHeaderTimeout: time.Minute}
	probe := &http.Server{Addr: *health, Handler: readyOnceListening(*address), ReadHeaderTimeout: time.Minute}
	go func() {
		log.Fatal(webhook.ListenAndServeTLS(filepath.Join(*certs, "tls.crt"), filepath.Join(*certs, "tls.key")))
	}()
	go func() { log.Fatal(probe.ListenAndServe()) }()

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
}

func readyOnceListening(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, err := net.Dial("tcp", address); err != nil || conn.Close() != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}
}

// allow decodes with nodegate's JSON library, so that a slow decoder here cannot flatter the ratio.
func allow(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID string `json:"uid"`
		} `json:"request"`
	}
	if err := json.UnmarshalRead(r.Body, &review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":"` +
		review.Request.UID + `","allowed":true}}`))
}
