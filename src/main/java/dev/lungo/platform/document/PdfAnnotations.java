package dev.lungo.platform.document;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationMarkup;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationWidget;
import org.apache.pdfbox.pdmodel.interactive.form.PDAcroForm;
import org.apache.pdfbox.pdmodel.interactive.form.PDChoice;
import org.apache.pdfbox.pdmodel.interactive.form.PDField;
import org.apache.pdfbox.pdmodel.interactive.form.PDPushButton;
import org.apache.pdfbox.pdmodel.interactive.form.PDSignatureField;
import org.apache.pdfbox.pdmodel.interactive.form.PDXFAResource;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.w3c.dom.Text;

/**
 * What people have entered on a PDF's pages: form fields and comments. A page's text lacks them.
 */
final class PdfAnnotations {
  /** The field that each box on a page belongs to. */
  private final IdentityHashMap<COSDictionary, PDField> fields = new IdentityHashMap<>();

  /** The form, if its fields are in XML and not on the pages. */
  private @Nullable PDXFAResource xfa;

  PdfAnnotations(PDDocument document) {
    // The null keeps PDFBox from drawing the fields, which needs fonts.
    PDAcroForm form = document.getDocumentCatalog().getAcroForm(null);
    xfa = form != null && form.xfaIsDynamic() ? form.getXFA() : null;
    if (form != null) {
      for (PDField field : form.getFieldTree()) {
        field.getWidgets().forEach(widget -> fields.put(widget.getCOSObject(), field));
      }
    }
  }

  /** A line for each field and comment of a page. */
  String of(PDPage page) throws IOException {
    Set<String> onPage = new LinkedHashSet<>();
    for (PDAnnotation annotation : page.getAnnotations()) {
      PDField field = fields.get(annotation.getCOSObject());
      String comment = Objects.requireNonNullElse(annotation.getContents(), "");
      if (field != null && !(field instanceof PDPushButton)) {
        String label = Objects.requireNonNullElse(field.getAlternateFieldName(), "");
        String name = field.getFullyQualifiedName() + (label.isBlank() ? "" : " (" + label + ")");
        onPage.add("[Form field] " + name + ": " + value(field).replace('\r', '\n'));
      } else if (field == null && annotation instanceof PDAnnotationWidget) {
        addUnlisted(annotation.getCOSObject(), onPage);
      } else if (annotation instanceof PDAnnotationMarkup && !comment.isBlank()) {
        onPage.add("[Comment] " + comment.replace('\r', '\n'));
      }
    }
    List<String> lines = new ArrayList<>(onPage);
    if (xfa != null) {
      NodeList data = xfa.getDocument().getElementsByTagName("xfa:data");
      lines.add("[This is an XFA form. Only what was entered is shown, without its labels.]");
      for (int at = 0; at < data.getLength(); at++) {
        addEntered(data.item(at), "", lines);
      }
      xfa = null;
    }
    return String.join("\n", lines);
  }

  private static void addEntered(Node parent, String path, List<String> lines) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Text text && !text.getData().isBlank()) {
        lines.add("[Form field] " + path + ": " + text.getData().strip());
      }
      addEntered(node, (path.isEmpty() ? "" : path + ".") + node.getNodeName(), lines);
    }
  }

  /** Merging or splitting PDFs often drops the list of fields, though the pages still show them. */
  private static void addUnlisted(COSDictionary box, Set<String> lines) {
    COSDictionary field =
        box.containsKey(COSName.T)
            ? box
            : Objects.requireNonNullElse(box.getCOSDictionary(COSName.PARENT), box);
    String value = field.getNameAsString(COSName.V);
    if (value != null) {
      lines.add(
          "[Form field] " + field.getString(COSName.T, "") + ": " + value.replace('\r', '\n'));
    }
  }

  private static String value(PDField field) {
    if (field instanceof PDSignatureField signature) {
      return signature.getSignature() == null ? "not signed" : "signed";
    } else if (field instanceof PDChoice choice) {
      List<String> codes = choice.getOptionsExportValues();
      List<String> labels = choice.getOptionsDisplayValues();
      return String.join(
          ", ",
          choice.getValue().stream()
              .map(code -> codes.contains(code) ? labels.get(codes.indexOf(code)) : code)
              .toList());
    }
    return field.getValueAsString();
  }
}
