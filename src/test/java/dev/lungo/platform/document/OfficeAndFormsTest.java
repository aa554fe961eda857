package dev.lungo.platform.document;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfficeAndFormsTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private Path zip(String name, String... partsAndTexts) throws IOException {
    Map<String, byte[]> parts = new HashMap<>();
    for (int at = 0; at < partsAndTexts.length; at += 2) {
      parts.put(partsAndTexts[at], partsAndTexts[at + 1].getBytes(UTF_8));
    }
    return project.write(name, SampleDocuments.zip(parts));
  }

  private String read(String name) {
    return project.play(call("read_file", "path", name)).lastToolResult();
  }

  @Test
  void readsAndSearchesAWordDocument() throws IOException {
    zip(
        "spec.docx",
        "word/document.xml",
        """
        <document><p><pPr><pStyle val="Heading2"/><tabs><tab/></tabs></pPr><t>Rules</t></p>
        <p><pPr><numId val="1"/></pPr><t>rule-</t><del><delText>41</delText></del><ins><t>42</t></ins></p>
        <tbl><tr><tc><p><t>a</t></p></tc><tc><p/></tc><tc><p><t>c</t></p></tc></tr></tbl></document>
        """,
        "word/_rels/document.xml.rels",
        "<r><Relationship Id='1' Type='x/footer' Target='f.xml'/></r>",
        "word/f.xml",
        "<p><t>Draft</t></p>");
    assertThat(
            project
                .play(
                    call("read_file", "path", "spec.docx"),
                    call("search_code", "path", "spec.docx", "pattern", "-42"))
                .toolResults())
        .containsExactly(
            "1\t## Rules\n2\t- rule-42\n3\t| a |  | c |\n4\t--- footer ---\n5\tDraft",
            "spec.docx\n2:- rule-42");
  }

  @Test
  void readsSheetsWithTheirStringsFormulasAndDates() throws Exception {
    Path book =
        zip(
            "a.xlsx",
            "xl/workbook.xml",
            "<w><sheet name='Sales' id='s' state='hidden'/></w>",
            "xl/_rels/workbook.xml.rels",
            """
            <r><Relationship Id='s' Type='x/worksheet' Target='/xl/s.xml'/>
            <Relationship Type='x/sharedStrings' Target='t.xml'/><Relationship Type='x/styles' Target='y.xml'/></r>
            """,
            "xl/t.xml",
            "<sst><si><r><t>Te</t></r><r><t>a</t></r><rPh><t>x</t></rPh></si></sst>",
            "xl/y.xml",
            """
            <s><numFmt numFmtId='164' formatCode='[Red]0 "days"'/><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>
            <cellXfs><xf numFmtId='164'/><xf numFmtId='22'/><xf numFmtId='9'/><xf numFmtId='20'/></cellXfs></s>
            """,
            "xl/s.xml",
            """
            <s><row><c r='A1' t='s'><v>0</v></c><c r='B1'/><c r='C1'><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
            <row><c r='A3' s='1'><v>45351.5</v></c><c r='B3' s='2'><v>0.07</v></c><c r='C3' s='3'><v>0.75</v></c>
            <c r='D3' t='b'><v>1</v></c><c r='E3'><f>A1</f><v/></c></row></s>
            """);
    assertThat(OfficeFile.read(book, 1000))
        .isEqualTo(
            """
            --- sheet Sales (hidden) ---
            A1: Tea | C1: 0.3 (=0.1+0.2)
            A3: 2024-02-29 12:00 | B3: 7% | C3: 18:00:00 | D3: TRUE | E3: =A1 (no saved value)
            """);
    assertThat(OfficeFile.read(book, 40))
        .endsWith("0.2)\n[The rest is past the limit. Use a script.]");
  }

  @Test
  void passesOverAMacroModuleThatIsListedAsASheet() throws Exception {
    Path book =
        zip(
            "a.xlsm",
            "xl/workbook.xml",
            "<w><sheet name='Module1' state='veryHidden' id=''/><sheet name='S' id='s'/></w>",
            "xl/_rels/workbook.xml.rels",
            "<r><Relationship Id='s' Target='s.xml'/></r>",
            "xl/s.xml",
            "<s><row><c r='A1'><v>1</v></c></row></s>");
    assertThat(OfficeFile.read(book, 1000)).isEqualTo("--- sheet S ---\nA1: 1\n");
  }

  @Test
  void refusesExternalEntitiesAndOldFormats() throws IOException {
    Path other = Files.writeString(project.home.resolve("other"), "private words");
    zip(
        "a.docx",
        "word/document.xml",
        "<!DOCTYPE p [<!ENTITY e SYSTEM '" + other.toUri() + "'>]><p><t>&e;</t></p>");
    project.write("b.xls", new byte[] {(byte) 0xd0, (byte) 0xcf, 0x11, (byte) 0xe0, 0});
    assertThat(read("a.docx")).contains("corrupt").doesNotContain("private words");
    assertThat(read("b.xls")).contains("Office 2003");
  }

  @Test
  void numbersAWordDocumentsListsAndHeadingsAsWordDoes() throws IOException {
    String item = "<p><pPr><ilvl val='%d'/><numId val='%d'/></pPr><t>x</t></p>";
    String heading = "<p><pPr><pStyle val='Heading1'/></pPr><t>H</t></p>";
    zip(
        "terms.docx",
        "word/document.xml",
        "<d>"
            + heading
            + item.formatted(1, 1)
            + item.formatted(2, 1).repeat(4)
            + item.formatted(1, 1)
            + heading
            + item.formatted(1, 1)
            + item.formatted(0, 2).repeat(2)
            + item.formatted(0, 0)
            + "</d>",
        "word/_rels/document.xml.rels",
        "<r><Relationship Type='x/numbering' Target='n.xml'/><Relationship Type='x/styles' Target='s.xml'/></r>",
        "word/s.xml",
        "<s><style styleId='Heading1'><basedOn val='B'/></style><style styleId='B'><numId val='1'/></style></s>",
        "word/n.xml",
        """
        <n><abstractNum abstractNumId="7">
        <lvl ilvl="0"><start val="3"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><numFmt val="upperLetter"/><lvlText val="%1.%2"/></lvl>
        <lvl ilvl="2"><numFmt val="lowerRoman"/><lvlText val="(%3)"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="7"/></num>
        <num numId="2"><abstractNumId val="7"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></n>
        """);
    assertThat(read("terms.docx").replaceAll("\\d+\t", "").replace('\n', '|'))
        .isEqualTo("# 3. H|3.A x|(i) x|(ii) x|(iii) x|(iv) x|3.B x|# 4. H|4.A x|1. x|2. x|x");
  }

  @Test
  void showsWhatWasEnteredInAnXfaForm() throws IOException {
    String xml =
        "<x xmlns:xfa='urn:xfa'><xfa:data><f><row><n>2</n></row><row><n>2</n></row><no/></f></xfa:data></x>";
    project.write(
        "form.pdf",
        """
        %%PDF-1.4
        1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[]/XFA 4 0 R>>>> endobj
        2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]>> endobj
        4 0 obj <</Length %d>> stream
        %s
        endstream endobj
        trailer <</Root 1 0 R>>
        %%%%EOF
        """
            .formatted(xml.length(), xml));
    assertThat(read("form.pdf")).endsWith("]\n[Form field] f.row.n: 2\n[Form field] f.row.n: 2");
  }

  @Test
  void showsWhatWasEnteredInAPdfForm() throws IOException {
    project.write(
        "form.pdf",
        """
        %PDF-1.4
        1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R 5 0 R]>>>> endobj
        2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Annots[4 0 R 5 0 R 6 0 R]>> endobj
        4 0 obj <</Subtype/Widget/FT/Tx/T(f1)/TU(First name)/V(Marisol)>> endobj
        5 0 obj <</Subtype/Widget/FT/Btn/T(agrees)/V/Yes>> endobj
        6 0 obj <</Subtype/FreeText/Contents(See me)>> endobj
        trailer <</Root 1 0 R>>
        %%EOF
        """);
    assertThat(read("form.pdf"))
        .endsWith(
            "[Form field] f1 (First name): Marisol\n[Form field] agrees: Yes\n[Comment] See me");
  }

  @Test
  void showsAWordFormsAnswersAndWhatFormattingMeans() throws IOException {
    zip(
        "form.docx",
        "word/document.xml",
        """
        <d><p><checkBox><default val="0"/><checked/></checkBox><checkBox><default val="0"/></checkBox>
        <sym font="Wingdings" char="F0FE"/>
        <ddList><result val="1"/><listEntry val="red"/><listEntry val="blue"/></ddList></p>
        <p><r><strike/><t>90</t></r><r><t>10</t></r><r><vertAlign val="superscript"/><t>3</t></r></p>
        <tr><tc><gridSpan val="2"/><p><t>a</t></p></tc><tc><p><t>c</t></p></tc></tr></d>
        """);
    assertThat(read("form.docx")).isEqualTo("1\t☒☐☒blue\n2\t~~90~~10^3\n3\t| a | | c |");
  }

  @Test
  void keepsACellsZerosEscapesAndLink() throws Exception {
    Path book =
        zip(
            "a.xlsx",
            "xl/workbook.xml",
            "<w><sheet name='S' id='s'/></w>",
            "xl/_rels/workbook.xml.rels",
            "<r><Relationship Id='s' Target='s.xml'/><Relationship Type='x/styles' Target='y.xml'/></r>",
            "xl/_rels/s.xml.rels",
            "<r><Relationship Id='h' TargetMode='External' Target='https://example.org'/></r>",
            "xl/y.xml",
            """
            <s><numFmt numFmtId='164' formatCode='00000'/><numFmt numFmtId='165' formatCode='0.0 USD'/>
            <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></s>
            """,
            "xl/s.xml",
            """
            <s><row><c r='A1' s='1'><v>501</v></c><c r='B1' s='2'><v>7</v></c>
            <c r='C1' t='inlineStr'><is><t>a_x000A_b</t></is></c></row><hyperlink ref='C1' id='h'/></s>
            """);
    assertThat(OfficeFile.read(book, 1000))
        .endsWith("A1: 00501 | B1: 7 | C1: a\\nb\nLink on C1: https://example.org\n");
  }

  @Test
  void showsTheFieldsOfAFormThatHasLostItsList() throws IOException {
    project.write(
        "merged.pdf",
        """
        %PDF-1.4
        1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
        2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Annots[4 0 R 5 0 R]>> endobj
        4 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V(Ines)>> endobj
        5 0 obj <</Type/Annot/Subtype/Widget/Parent<</FT/Btn/T(size)/V/Large>>>> endobj
        trailer <</Root 1 0 R>>
        %%EOF
        """);
    assertThat(read("merged.pdf")).contains("[Form field] name: Ines", "[Form field] size: Large");
  }
}
