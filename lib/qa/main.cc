// SPDX-License-Identifier: GPL-3.0-or-later

// usage: qa_sar SUITE

#include <cppunit/extensions/TestFactoryRegistry.h>
#include <cppunit/ui/text/TestRunner.h>
#include <gnuradio/sar/backend.h>

#include <iostream>

int main(int argc, char** argv)
{
    constexpr int skipped = 77;
    const std::string suite = argc == 2 ? argv[1] : "";
    if (suite.find("_cuda") != std::string::npos &&
        !gr::sar::cuda_unavailable_reason().empty()) {
        std::cout << "skipped: " << gr::sar::cuda_unavailable_reason() << '\n';
        return skipped;
    }
    CppUnit::Test* tests = CppUnit::TestFactoryRegistry::getRegistry(suite).makeTest();
    CppUnit::TextUi::TestRunner runner;
    runner.addTest(tests);
    if (tests->countTestCases() == 0) {
        std::cerr << "there is no suite named '" << suite << "'\n";
        return 1;
    }
    return runner.run() ? 0 : 1;
}
