package files

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestOfficeSaysWhyThereIsNoPDF(t *testing.T) {
	root := furnish(t, localHost(t), "touch a.DOCX a.html")
	office := NewOffice(root.Host)
	office.programs = []string{"no-such-office"}
	_, err := office.PDF(t.Context(), root, "a.DOCX")
	wantRefusal(t, "a.DOCX", err, "needs LibreOffice")
	_, err = office.PDF(t.Context(), root, "a.html")
	wantRefusal(t, "a.html", err, "not an Office document")
}

const linkedDocument = `<?xml version="1.0" encoding="UTF-8"?>
<office:document-content office:version="1.2" xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
 xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink">
<office:body><office:text><text:p>Quarterly report</text:p>
<text:p><draw:frame svg:width="2cm" svg:height="2cm"><draw:image xlink:href="%[1]s/image.png" xlink:type="simple"/></draw:frame></text:p>
<text:section text:name="a"><text:section-source xlink:href="file://%[2]s" text:filter-name="Text"/><text:p>old</text:p></text:section>
<text:section text:name="b"><text:section-source xlink:href="%[1]s/section.txt" text:filter-name="Text"/><text:p>old</text:p></text:section>
</office:text></office:body></office:document-content>`

const manifest = `<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="application/vnd.oasis.opendocument.text"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>`

func TestLibreOfficeConvertsWithoutFollowingLinks(t *testing.T) {
	var fetched atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer server.Close()
	host := localHost(t)
	root := furnish(t, host, fmt.Sprintf(`mkdir META-INF; echo '%s' >META-INF/manifest.xml; echo '%s' >content.xml
		printf application/vnd.oasis.opendocument.text >mimetype; zip -qr0 linked.odt mimetype content.xml META-INF
		soffice -env:UserInstallation="file://%s" --headless --convert-to docx linked.odt; mv linked.docx ./-보고서.docx
		echo '<html><link rel=stylesheet href="%[4]s/a.css"><img src="%[4]s/a.png"></html>' >page.doc`,
		manifest, fmt.Sprintf(linkedDocument, server.URL, host.Home()+"/outside/f"), t.TempDir(), server.URL))
	t.Logf("LibreOffice with its own settings made %d requests", fetched.Swap(0))

	for _, name := range []string{"linked.odt", "-보고서.docx"} {
		pdf, err := NewOffice(host).PDF(t.Context(), root, name)
		file := filepath.Join(t.TempDir(), "out.pdf")
		if err != nil || os.WriteFile(file, pdf, 0o600) != nil {
			t.Fatal(name, err)
		}
		text, err := exec.Command("pdftotext", file, "-").Output()
		if err != nil || !strings.Contains(string(text), "Quarterly report") || strings.Contains(string(text), "secret") {
			t.Errorf("%s became %q, %v", name, text, err)
		}
	}
	_, err := NewOffice(host).PDF(t.Context(), root, "page.doc")
	wantRefusal(t, "page.doc", err, "couldn't convert")
	if n := fetched.Load(); n != 0 {
		t.Errorf("the conversions made %d requests", n)
	}
}
