from django.urls import path

from assignments.api import courses, marking, setting, working
from assignments.pages import marking as marking_pages
from assignments.pages import studying, teaching

app_name = "assignments"

_COURSE, _MEMBER = "courses/<int:course_id>", "members/<int:member_id>"
_ASSIGNMENT, _EXERCISE = "assignments/<int:assignment_id>", "exercises/<int:exercise_id>"
_WORK, _HAND_IN = "works/<int:work_id>", "hand-ins/<int:hand_in_id>"

_API = {
    "courses": courses.Courses,
    _COURSE: courses.OneCourse,
    f"{_COURSE}/link": courses.JoinLink,
    f"{_COURSE}/members": courses.Members,
    f"{_COURSE}/assignments": setting.Assignments,
    f"{_COURSE}/import": setting.Import,
    "join/<slug:join_key>": courses.Join,
    _MEMBER: courses.OneMember,
    f"{_MEMBER}/return-link": courses.ReturnLink,
    _ASSIGNMENT: setting.OneAssignment,
    f"{_ASSIGNMENT}/copy": setting.Copy,
    f"{_ASSIGNMENT}/export": setting.Export,
    f"{_ASSIGNMENT}/extensions": setting.Extensions,
    f"{_ASSIGNMENT}/extensions/<int:member_id>": setting.OneExtension,
    f"{_ASSIGNMENT}/exercises": setting.Exercises,
    f"{_ASSIGNMENT}/work": working.AllWork,
    f"{_ASSIGNMENT}/results": marking.Results,
    f"{_ASSIGNMENT}/marks/<slug:gradebook>": marking.Marks,
    "exercises/ready": setting.ReadyExercises,
    _EXERCISE: setting.OneExercise,
    f"{_EXERCISE}/mark": setting.MarkAgain,
    f"{_EXERCISE}/work": working.OwnWork,
    f"{_EXERCISE}/check": working.Check,
    f"{_EXERCISE}/hand-ins": working.HandIns,
    f"{_EXERCISE}/overrides": marking.Overrides,
    f"{_EXERCISE}/wall": marking.Wall,
    f"{_WORK}/picture": marking.WorkPicture,
    f"{_WORK}/document": marking.WorkDocument,
    f"{_WORK}/run": marking.WorkRun,
    _HAND_IN: marking.OneHandIn,
    f"{_HAND_IN}/document": marking.HandInDocument,
    f"{_HAND_IN}/reading": marking.HandInReading,
    f"{_HAND_IN}/run": marking.HandInRun,
}

urlpatterns = [
    path("courses/", teaching.courses, name="courses"),
    path(f"{_COURSE}/", teaching.course, name="course"),
    path(f"{_COURSE}/people/", teaching.people, name="people"),
    path(f"{_COURSE}/settings/", teaching.course_settings, name="course-settings"),
    path("join/<slug:join_key>/", studying.join, name="join"),
    path("return/<slug:return_key>/", studying.come_back, name="return"),
    path(f"{_ASSIGNMENT}/", teaching.assignment, name="assignment"),
    path(f"{_ASSIGNMENT}/settings/", teaching.assignment_settings, name="assignment-settings"),
    path(f"{_ASSIGNMENT}/add/", teaching.new_exercise, name="new-exercise"),
    path(f"{_ASSIGNMENT}/results/", marking_pages.results, name="results"),
    path(f"{_ASSIGNMENT}/queue/", marking_pages.queue, name="queue"),
    path(f"{_EXERCISE}/", studying.work, name="work"),
    path(f"{_EXERCISE}/edit/", teaching.exercise, name="exercise"),
    path(f"{_EXERCISE}/wall/", marking_pages.wall, name="wall"),
    path(f"{_WORK}/", marking_pages.projection, name="projection"),
    path(f"{_HAND_IN}/", marking_pages.hand_in, name="hand-in"),
    *(path(f"api/{route}", view.as_view()) for route, view in _API.items()),
]
