package dev.lungo.platform.document;

import java.io.IOException;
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

/**
 * What people have entered on a PDF's pages: form fields and comments. A page's text lacks them.
 */
final class PdfAnnotations {
  /** The field that each box on a page belongs to. */
  private final IdentityHashMap<COSDictionary, PDField> fields = new IdentityHashMap<>();

  private final boolean xfa;

  PdfAnnotations(PDDocument document) {
    // The null keeps PDFBox from drawing the fields, which needs fonts.
    PDAcroForm form = document.getDocumentCatalog().getAcroForm(null);
    xfa = form != null && form.xfaIsDynamic();
    if (form != null) {
      for (PDField field : form.getFieldTree()) {
        field.getWidgets().forEach(widget -> fields.put(widget.getCOSObject(), field));
      }
    }
  }

  /** A line for each field and comment of a page. */
  String of(PDPage page) throws IOException {
    Set<String> lines = new LinkedHashSet<>();
    for (PDAnnotation annotation : page.getAnnotations()) {
      PDField field = fields.get(annotation.getCOSObject());
      String comment = Objects.requireNonNullElse(annotation.getContents(), "");
      if (field != null && !(field instanceof PDPushButton)) {
        String label = Objects.requireNonNullElse(field.getAlternateFieldName(), "");
        String name = field.getFullyQualifiedName() + (label.isBlank() ? "" : " (" + label + ")");
        lines.add("[Form field] " + name + ": " + value(field).replace('\r', '\n'));
      } else if (field == null && annotation instanceof PDAnnotationWidget) {
        addUnlisted(annotation.getCOSObject(), lines);
      } else if (annotation instanceof PDAnnotationMarkup && !comment.isBlank()) {
        lines.add("[Comment] " + comment.replace('\r', '\n'));
      }
    }
    if (xfa) {
      lines.add("[This is an XFA form, whose fields lungo cannot read.]");
    }
    return String.join("\n", lines);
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
