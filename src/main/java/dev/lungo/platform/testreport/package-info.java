/**
 * Reads builds and test runs. {@link dev.lungo.platform.testreport.TestRunReader} counts the tests
 * for the receipt, and {@link dev.lungo.platform.testreport.OutputDigest} picks the lines that the
 * model and the screen show.
 */
@NullMarked
package dev.lungo.platform.testreport;

import org.jspecify.annotations.NullMarked;
