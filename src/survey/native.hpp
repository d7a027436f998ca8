#pragma once

#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "survey/survey.hpp"
#include "survey/surveyor.hpp"

namespace cudoctor {

/// A program, or a library as though it were one, and then the options' `library` by name if that
/// is not empty and not loaded by then.
Result<Framework, Message> survey_native(Surveyor& surveyor, const std::string& path,
                                         const SurveyOptions& options);

/// `ctypes.CDLL(library)` in an interpreter that has imported nothing.
Framework survey_ctypes_load(Surveyor& surveyor, const Python& python, const std::string& library);

} // namespace cudoctor
