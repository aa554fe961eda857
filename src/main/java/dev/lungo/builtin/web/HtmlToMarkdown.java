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

/**
 * Converts the readable part of a page to Markdown, with its headings, lists, tables, code and
 * links.
 */
final class HtmlToMarkdown implements NodeVisitor {
  private static final String SKIPPED =
      "script, style, noscript, template, svg, iframe, nav, body > footer, button, select,"
          + " [hidden], [aria-hidden=true], [role=navigation]";

  private final StringBuilder out = new StringBuilder();
  private int preDepth;
  private int listDepth;

  /** The Markdown prefix of a heading or list item, which is written before its first word. */
  private String pendingPrefix = "";

  private HtmlToMarkdown() {}

  /** If {@code charset} is null, the one that the page declares is used. */
  static String of(byte[] html, @Nullable Charset charset, String url) throws IOException {
    Document page =
        Jsoup.parse(new ByteArrayInputStream(html), charset == null ? null : charset.name(), url);
    page.select(SKIPPED).remove();
    Element main = page.selectFirst("main, [role=main]");
    HtmlToMarkdown markdown = new HtmlToMarkdown();
    (main == null || !main.hasText() ? page.body() : main).traverse(markdown);
    return (page.title() + "\n\n" + markdown.out.toString().strip()).strip();
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof TextNode text) {
      write(preDepth > 0 ? text.getWholeText() : text.text());
    } else if (node instanceof Element element) {
      if (element.nameIs("br") && preDepth > 0) {
        out.append('\n');
      } else if (startsLine(element)) {
        endLine();
      }
      switch (element.normalName()) {
        case "h1", "h2", "h3", "h4", "h5", "h6" ->
            pendingPrefix = "\n" + "#".repeat(element.normalName().charAt(1) - '0') + " ";
        case "ul", "ol" -> listDepth++;
        case "li" -> pendingPrefix = "  ".repeat(Math.max(0, Math.min(listDepth - 1, 8))) + "- ";
        case "td", "th" -> write("| ");
        case "pre" -> write(preDepth++ == 0 ? "```\n" : "");
        case "code" -> write(preDepth == 0 ? "`" : "");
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
        case "ul", "ol" -> listDepth--;
        case "td", "th" -> write(" ");
        case "pre" -> {
          endLine();
          write(--preDepth == 0 ? "```" : "");
        }
        case "code" -> write(preDepth == 0 ? "`" : "");
        case "a" -> write(isLink(element) ? "](" + element.absUrl("href") + ")" : "");
        default -> {}
      }
      if (startsLine(element) && !element.nameIs("br")) {
        endLine();
        pendingPrefix = "";
      }
    }
  }

  private static boolean startsLine(Element element) {
    return element.nameIs("br")
        || (element.isBlock() && !element.nameIs("td") && !element.nameIs("th"));
  }

  private boolean isLink(Element anchor) {
    return preDepth == 0
        && !anchor.attr("href").startsWith("#")
        && anchor.absUrl("href").startsWith("http")
        && anchor.hasText();
  }

  private void write(String text) {
    String piece = preDepth == 0 && (endsWith('\n') || endsWith(' ')) ? text.stripLeading() : text;
    if (!piece.isEmpty()) {
      out.append(pendingPrefix).append(piece);
      pendingPrefix = "";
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
