package dev.lungo.builtin.web;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** A page's readable part, with its headings, lists, tables, code and links as plain Markdown. */
final class HtmlToMarkdown implements NodeVisitor {
  private static final String UNREAD =
      "script, style, noscript, template, svg, iframe, nav, body > footer, button, select,"
          + " [hidden], [aria-hidden=true], [role=navigation]";

  private final StringBuilder out = new StringBuilder();
  private int pres;
  private int lists;

  /** A heading's or an item's mark, which waits for its first word. */
  private String mark = "";

  private HtmlToMarkdown() {}

  /** With no {@code charset}, the page's own word counts. */
  static String of(byte[] html, @Nullable Charset charset, String url) throws IOException {
    Document page =
        Jsoup.parse(new ByteArrayInputStream(html), charset == null ? null : charset.name(), url);
    page.select(UNREAD).remove();
    Element main = page.selectFirst("main, [role=main]");
    HtmlToMarkdown markdown = new HtmlToMarkdown();
    (main == null || !main.hasText() ? page.body() : main).traverse(markdown);
    return (page.title() + "\n\n" + markdown.out.toString().strip()).strip();
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof TextNode text) {
      write(pres > 0 ? text.getWholeText() : text.text());
    } else if (node instanceof Element element) {
      if (element.nameIs("br") && pres > 0) {
        out.append('\n');
      } else if (startsLine(element)) {
        endLine();
      }
      switch (element.normalName()) {
        case "h1", "h2", "h3", "h4", "h5", "h6" ->
            mark = "\n" + "#".repeat(element.normalName().charAt(1) - '0') + " ";
        case "ul", "ol" -> lists++;
        case "li" -> mark = "  ".repeat(Math.max(0, Math.min(lists - 1, 8))) + "- ";
        case "td", "th" -> write("| ");
        case "pre" -> write(pres++ == 0 ? "```\n" : "");
        case "code" -> write(pres == 0 ? "`" : "");
        case "a" -> write(isLink(element) ? "[" : "");
        case "img" -> write(element.attr("alt"));
        default -> {}
      }
    }
  }

  @Override
  public void tail(Node node, int depth) {
    if (node instanceof Element element) {
      switch (element.normalName()) {
        case "ul", "ol" -> lists--;
        case "td", "th" -> write(" ");
        case "pre" -> {
          endLine();
          write(--pres == 0 ? "```" : "");
        }
        case "code" -> write(pres == 0 ? "`" : "");
        case "a" -> write(isLink(element) ? "](" + element.absUrl("href") + ")" : "");
        default -> {}
      }
      if (startsLine(element) && !element.nameIs("br")) {
        endLine();
        mark = "";
      }
    }
  }

  private static boolean startsLine(Element element) {
    return element.nameIs("br")
        || (element.isBlock() && !element.nameIs("td") && !element.nameIs("th"));
  }

  private boolean isLink(Element anchor) {
    return pres == 0
        && !anchor.attr("href").startsWith("#")
        && anchor.absUrl("href").startsWith("http")
        && anchor.hasText();
  }

  private void write(String text) {
    String piece = pres == 0 && (endsWith('\n') || endsWith(' ')) ? text.stripLeading() : text;
    if (!piece.isEmpty()) {
      out.append(mark).append(piece);
      mark = "";
    }
  }

  private void endLine() {
    while (endsWith(' ')) {
      out.setLength(out.length() - 1);
    }
    if (!endsWith('\n')) {
      out.append('\n');
    }
  }

  private boolean endsWith(char letter) {
    return (out.isEmpty() ? '\n' : out.charAt(out.length() - 1)) == letter;
  }
}
